// Bounds. Every access asks first, and is left out if the answer is no.

KILN_INLINE void kiln_bind(KILN_SELF, int region, uint space, ulong base, ulong size,
                           __global ulong* shadow, __global ulong* marks, uint words) {
    const KilnRegion bound = {base, size, shadow, marks, words, space};
    k->regions[region] = bound;
}

// `place` is where local memory lies among all of the kernel's, in bytes.
KILN_INLINE void kiln_bind_own(KILN_SELF, int region, uint space, ulong base, ulong size,
                               ulong place) {
    __global ulong* shadow = 0;
#if KILN_RACES
    if (space == KILN_LOCAL)
        shadow = k->localShadow + (place >> KILN_LOCAL_SHIFT) * KILN_LOCAL_WORDS;
#endif
    kiln_bind(k, region, space, base, size, shadow, 0, KILN_LOCAL_WORDS);
}

// The region that holds the access or, for the sake of the report, the one that it just misses.
KILN_APART int kiln_find(__private KilnRegion* regions, uint space, ulong address, ulong bytes) {
    int nearest = 0;
    ulong least = KILN_LENIENT ? 1 : 4096;
    for (int region = 1; region < KILN_REGIONS; ++region) {
        const KilnRegion known = regions[region];
        const ulong end = known.base + known.size;
        const ulong miss = address < known.base ? known.base - address : sub_sat(address + bytes, end);
        if (known.size != 0 && miss < least &&
            (known.space == space || (space == KILN_ANY_SPACE && known.space != KILN_CONSTANT))) {
            nearest = region;
            least = miss;
        }
    }
    return nearest;
}

KILN_APART void kiln_reach(__global KilnLog* log, int region, ulong end) {
    const uint reach = (long)end < 0 ? 0 : end > UINT_MAX ? UINT_MAX : end;
    if (reach > log->reach[region])
        atomic_max(log->reach + region, reach);
}

// Races, and reads of what nothing wrote. `lanes` has a bit for each lane in use, or is 0 for all.
KILN_INLINE void kiln_watch(KILN_SELF, uint site, uint operation, bool isLocal, int region,
                            ulong offset, uint bytes, uint lanes, uint laneBytes, uint hash) {
#if KILN_SURVEY
    if (!isLocal && k->busy != 0) {
        atomic_or(k->busy, 1U << k->globalId % 32);
        k->busy = 0;
    }
#endif
#if KILN_RACES || KILN_RECORDING
    const KilnRegion known = k->regions[region];
    const uint shift = isLocal ? KILN_LOCAL_SHIFT : KILN_GLOBAL_SHIFT;
    if (known.shadow == 0 && known.marks == 0)
        return;
    // An access of a whole number of granules is aligned to them, as is one within a granule.
    const uint granules = (bytes + (1 << shift) - 1) >> shift;
    for (uint step = 0; step < granules; ++step) {
        if (lanes != 0 && laneBytes >> shift != 0 && !(lanes >> (step << shift) / laneBytes & 1))
            continue;
        const ulong granule = (offset >> shift) + step;
        bool unwritten = !isLocal && known.marks != 0 && known.marks[granule] == 0;
        if (!isLocal && known.marks != 0 && (operation & KILN_WRITES))
            known.marks[granule] = (ulong)k->launch << KILN_MARK_LAUNCH_SHIFT |
                                   (ulong)site << KILN_MARK_SITE_SHIFT | k->globalId;
#if KILN_RACES
        const ulong other =
            known.shadow == 0
                ? 0
                : kiln_touch(known.shadow + granule * known.words, known.words, operation,
                             kiln_shadow_word(k, site, operation, isLocal, hash),
                             KILN_ITEM_SHIFT + k->localBits, isLocal && KILN_SERIAL);
        unwritten |= isLocal && other == 1;
        if (other > 1)
            kiln_fault(k, site, KILN_RACE, region, offset, other);
        else if (unwritten && (operation & KILN_READS) && (step == 0 || !(operation & KILN_PADDED)))
            kiln_fault(k, site, KILN_UNWRITTEN, region, offset, step << shift);
#endif
    }
#endif
}

KILN_CHECK bool kiln_access(KILN_SELF, uint site, uint operation, uint space, int region,
                            ulong address, ulong bytes, uint lanes, uint laneBytes, uint hash) {
#if KILN_LOOKS_UP
    if (region == 0)
        region = kiln_find(k->regions, space, address, bytes);
#endif
    const ulong offset = address - k->regions[region].base, size = k->regions[region].size;
#if KILN_RECORDING
    k->lastRegion = region;
    k->lastOffset = offset;
#endif
    if (__builtin_expect(bytes > size || offset > size - bytes, 0)) {
        if (KILN_LENIENT && region == 0 && address != 0 &&
            (space == KILN_PRIVATE || space == KILN_CONSTANT || space == KILN_ANY_SPACE))
            return true;
        k->hurt = 1;
        kiln_reach(k->log, region, offset + bytes);
        kiln_fault(k, site, KILN_MAIN_FAULT, region, offset, size);
        return false;
    }
    if (space == KILN_ANY_SPACE)
        space = k->regions[region].space;
    if (operation == 0 || space == KILN_PRIVATE || space == KILN_CONSTANT)
        return true;
    kiln_watch(k, site, operation, space == KILN_LOCAL, region, offset, bytes, lanes, laneBytes,
               hash);
    return true;
}

KILN_INLINE bool kiln_fails(KILN_SELF, uint site, bool fails, ulong first, ulong second) {
    if (__builtin_expect(fails, 0)) {
        k->hurt = 1;
        kiln_fault(k, site, KILN_MAIN_FAULT, 0, first, second);
        kiln_mark(k, site, true);
    }
    return fails;
}

KILN_INLINE bool kiln_within(KILN_SELF, uint site, long index, ulong count) {
    return !kiln_fails(k, site, (ulong)index >= count, index, count);
}

#define KILN_ANY_LANE any

#if KILN_IMAGES
KILN_INLINE int4 kiln_texel(float4 at, int4 size, int sampler) {
    return convert_int4_sat_rtn(sampler & KILN_NORMALIZED ? at * convert_float4(size) : at);
}

KILN_INLINE ulong kiln_pack(int4 at) {
    const ulong4 bits = convert_ulong4((clamp(at, -(1 << 20), (1 << 20) - 1) + (1 << 20)));
    return bits.x | bits.y << 21 | bits.z << 42;
}

// Coordinates outside an image are a fault unless the sampler says what they mean.
KILN_CHECK bool kiln_pixel(KILN_SELF, uint site, uint operation, int region, int sampler, int4 at,
                           int4 size, uint hash) {
    if (any(at.xyz < 0 || at.xyz >= size.xyz))
        return (sampler & KILN_ADDRESSED) || !kiln_fails(k, site, true, kiln_pack(at), kiln_pack(size));
    const ulong pixel = at.x + size.x * (at.y + (ulong)size.y * at.z);
    kiln_watch(k, site, operation, false, region, pixel << KILN_GLOBAL_SHIFT, 1, 0, 1, hash);
    kiln_mark(k, site, false);
    return true;
}
#endif
