// Races. Each granule of memory that a launch writes has a shadow of one, three or five words: its
// last writer, two readers, and two users of atomics. From the top, a word holds the work-item,
// the site plus one, whether the whole group made the access, a hash of the value stored, and the
// epoch: the number of barriers with a fence for that memory that the group had passed.

#if KILN_RACES

#define KILN_EPOCH ((1UL << KILN_EPOCH_BITS) - 1)
#define KILN_HASH (((1UL << KILN_HASH_BITS) - 1) << KILN_EPOCH_BITS)
#define KILN_COLLECTIVE (1UL << (KILN_EPOCH_BITS + KILN_HASH_BITS))
#define KILN_CELL volatile __global ulong*

// Never 0, which stands for a value that is not known.
KILN_INLINE uint kiln_hash(const __private void* value, uint bytes) {
    ulong hash = 0;
    for (uint at = 0; at < bytes; ++at)
        hash += (ulong)((const __private uchar*)value)[at] * (1 + at * 2654435761U) << at % 4 * 8;
    return 1 + hash % ((1 << KILN_HASH_BITS) - 3);
}

KILN_INLINE bool kiln_unordered(ulong other, ulong own, uint groupShift) {
    const ulong differing = other ^ own;
    return other != 0 &&
           (differing >> groupShift != 0 ||
            ((differing & KILN_EPOCH) == 0 && (own & KILN_EPOCH) != KILN_EPOCH &&
             (differing >> KILN_ITEM_SHIFT != 0 || ((other | own) & KILN_COLLECTIVE) != 0)));
}

KILN_INLINE ulong kiln_clash(KILN_CELL pair, ulong own, uint groupShift) {
    const ulong first = pair[0], second = pair[1];
    return kiln_unordered(first, own, groupShift)    ? first
           : kiln_unordered(second, own, groupShift) ? second
                                                     : 0;
}

// Keeps two accesses in such a way that whatever races with any of them races with one of the two:
// they are of two groups if possible, and else of two work-items in the newest epoch.
KILN_INLINE void kiln_join(KILN_CELL pair, ulong own, uint groupShift, bool alone) {
#define KILN_SPENT(word) (word == 0 || ((word ^ own) >> groupShift == 0 && ((word ^ own) & KILN_EPOCH) != 0))
    ulong first = pair[0];
    if (KILN_SPENT(first)) {
        const ulong found = alone ? (pair[0] = own, first) : atom_cmpxchg(pair, first, own);
        if (found == first)
            return;
        first = found;
    }
    if ((first ^ own) >> KILN_ITEM_SHIFT == 0 && (own & KILN_COLLECTIVE) == 0)
        return;
    const ulong second = pair[1];
    if (second != 0 && !((first ^ own) >> groupShift != 0 ? (first ^ second) >> groupShift == 0
                                                          : KILN_SPENT(second)))
        return;
    if (alone)
        pair[1] = own;
    else
        atom_cmpxchg(pair + 1, second, own);
}

// Enters an access, and then looks at the others, so that of two at the same instant one sees the
// other. Gives the word that it races with; else 1 if nothing has written the granule, or 0.
KILN_INLINE ulong kiln_touch(KILN_CELL cell, uint words, uint operation, ulong own,
                             uint groupShift, bool alone) {
    const ulong atomic = words > 3 ? cell[3] : 0;
    ulong writer;
    if ((operation & (KILN_WRITES | KILN_ATOMIC)) == KILN_WRITES) {
        writer = alone ? cell[0] : atom_xchg(cell, own);
        if (alone)
            cell[0] = own;
    } else {
        if (words > 1)
            kiln_join(cell + (operation & KILN_ATOMIC ? 3 : 1), own, groupShift, alone);
        writer = cell[0];
    }
    const bool sameValue = (own & KILN_HASH) != 0 && ((own ^ writer) & KILN_HASH) == 0;
    ulong other = !sameValue && kiln_unordered(writer, own, groupShift) ? writer : 0;
    if (other == 0 && words > 1 && (operation & KILN_WRITES))
        other = kiln_clash(cell + 1, own, groupShift);
    if (other == 0 && words > 3 && !(operation & KILN_ATOMIC))
        other = kiln_clash(cell + 3, own, groupShift);
    return other != 0 ? other : writer == 0 && atomic == 0;
}

KILN_INLINE ulong kiln_shadow_word(KILN_SELF, uint site, uint operation, bool isLocal, uint hash) {
    return (ulong)k->item << KILN_ITEM_SHIFT | (ulong)(site + 1) << KILN_SITE_SHIFT |
           (operation & KILN_BY_GROUP ? KILN_COLLECTIVE : 0) | (ulong)hash << KILN_EPOCH_BITS |
           (isLocal ? k->localEpoch : k->globalEpoch);
}

KILN_INLINE void kiln_fence(KILN_SELF, uint flags) {
    k->localEpoch += (flags & CLK_LOCAL_MEM_FENCE) != 0 && k->localEpoch < KILN_EPOCH;
    k->globalEpoch += (flags & ~CLK_LOCAL_MEM_FENCE) != 0 && k->globalEpoch < KILN_EPOCH;
    if (k->localEpoch == KILN_EPOCH || k->globalEpoch == KILN_EPOCH)
        k->log->outOfEpochs = 1;
}

#else
#define kiln_hash(value, bytes) 0
#endif
