// Recording. Each work-item of the chosen group has a stretch of the tape to itself. An entry is a
// word with the site, a flag and the number of words that follow.

#if KILN_RECORDING

KILN_INLINE bool kiln_is_wanted(__global KilnLog* log, uint own, uint launch) {
    const uint recorded = log->recordedLaunch;
    return launch == 0 ? recorded == 0 || recorded == own : launch == own;
}

// Whether this is the group of the work-item at position `item`, in the launch that is wanted.
KILN_INLINE bool kiln_is_chosen(__global KilnLog* log, uint own, uint launch, ulong item) {
    bool chosen = kiln_is_wanted(log, own, launch);
    for (uint axis = 0; axis < 3; ++axis) {
        chosen &= item % get_global_size(axis) / get_local_size(axis) == get_group_id(axis);
        item /= get_global_size(axis);
    }
    return chosen && item == 0;
}

#if KILN_SURVEY
// A survey has a counter, then each group's turn, and then a bit for each work-item.
KILN_INLINE void kiln_enrol(KILN_SELF, __global uint* survey, uint launch) {
    if (!kiln_is_wanted(k->log, k->launch, launch))
        return;
    const uint group = k->item >> k->localBits;
    if (k->localId == 0 && group < KILN_ORDERED_GROUPS)
        survey[1 + group] = atomic_inc(survey);
    k->busy = survey + 1 + KILN_ORDERED_GROUPS + k->globalId / 32;
}
#endif

KILN_INLINE void kiln_choose(KILN_SELF, __global uint* tape, uint launch, ulong item) {
    if (!kiln_is_chosen(k->log, k->launch, launch, item))
        return;
    k->log->recordedLaunch = k->launch;
    k->log->recordedShape = k->groupShape;
    k->room = KILN_TAPE_WORDS / k->groupSize - 1;
    k->length = tape + k->localId;
    k->tape = tape + k->groupSize + k->localId * k->room;
}

KILN_APART bool kiln_open(KILN_SELF, uint site, bool flag, uint words) {
    if (k->at + 1 + words > k->room) {
        *k->length |= KILN_CUT_SHORT;
        k->tape = 0;
        return false;
    }
    k->tape[k->at] = site | (uint)flag << KILN_FLAG_SHIFT | words << KILN_WORDS_SHIFT;
    k->at += 1 + words;
    *k->length = k->at;
    return true;
}

KILN_INLINE bool kiln_mark(KILN_SELF, uint site, bool flag) {
    if (k->tape != 0)
        kiln_open(k, site, flag, 0);
    return flag;
}

// Where the last access went, and what is there now.
#define KILN_SEEN(name, space)                                                                    \
    KILN_APART void kiln_seen_##name(KILN_SELF, uint site, bool done,                             \
                                      const volatile space void* from, uint bytes) {              \
        bytes = done && bytes <= KILN_LARGEST_VALUE ? bytes : 0;                                  \
        const uint words = 3 + (bytes + 3) / 4;                                                   \
        if (k->tape == 0 || !kiln_open(k, site, !done, words))                                    \
            return;                                                                               \
        __global uint* entry = k->tape + k->at - words;                                           \
        entry[0] = k->lastRegion;                                                                 \
        entry[1] = k->lastOffset;                                                                 \
        entry[2] = k->lastOffset >> 32;                                                           \
        for (uint at = 0; at < bytes; ++at)                                                       \
            ((__global uchar*)(entry + 3))[at] = ((const volatile space uchar*)from)[at];         \
    }
// To NVIDIA, a pointer without a space is generic even in OpenCL C 1.2.
KILN_SEEN(private, )
KILN_SEEN(global, __global)
KILN_SEEN(constant, __constant)
KILN_SEEN(local, __local)
#if KILN_GENERIC
KILN_SEEN(generic, __generic)
#endif

// A variable's new value.
KILN_INLINE void kiln_keep(KILN_SELF, uint site, const volatile __private void* from, uint bytes) {
    k->lastRegion = k->lastOffset = 0;
    if (k->tape != 0)
        kiln_seen_private(k, site, true, from, bytes);
}

KILN_INLINE void kiln_keep_pointer(KILN_SELF, uint site, int region, ulong address) {
    const ulong place[2] = {region, address - k->regions[region].base};
    kiln_keep(k, site, place, sizeof place);
}

#else
#define kiln_mark(k, site, flag) ((void)0)
#endif
