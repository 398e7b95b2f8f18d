// What a work-group does together.

#if KILN_SLOTS
// A running group has a slot to itself, with its counts and the shadow of its local memory. There
// are as many as groups can run at once, so neither grows with the launch.
KILN_APART uint kiln_claim(__global ulong* slots, uint count, uint wish) {
    uint slot = wish % count;
    while (atom_cmpxchg(slots + slot * KILN_SLOT_WORDS, 0UL, 1UL) != 0)
        slot = (slot + 1) % count;
    return slot;
}
#endif

KILN_INLINE void kiln_gather(KILN_SELF, __local KilnGroup* group, __global ulong* slots,
                             uint slotCount, __global ulong* shadows, uint shadowWords) {
    k->group = group;
    if (k->localId == 0) {
        vstore4((uint4)0, 0, group->places[1]);
        group->finished = 0;
#if KILN_SLOTS
        group->slot = kiln_claim(slots, slotCount, k->item >> k->localBits);
#endif
#if KILN_RACES && KILN_SERIAL
        for (uint at = 0; at < shadowWords; ++at)
            shadows[(ulong)group->slot * shadowWords + at] = 0;
#endif
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#if KILN_SLOTS
    k->slot = slots + group->slot * KILN_SLOT_WORDS;
#endif
#if KILN_RACES
    k->localShadow = shadows + (ulong)group->slot * shadowWords;
#endif
#if KILN_RACES && !KILN_SERIAL
    for (uint at = k->localId; at < shadowWords; at += k->groupSize)
        ((KILN_CELL)k->localShadow)[at] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}

#if KILN_COUNTS
#define KILN_COUNT(counter, times) (kiln_self->counts[counter] += (times))

KILN_INLINE void kiln_flush(KILN_SELF, uint counter) {
    volatile __global ulong* total = k->slot + 1 + counter;
    if (KILN_SERIAL)
        *total += k->counts[counter];
    else if (k->counts[counter] != 0)
        atom_add(total, k->counts[counter]);
}
#endif

#if KILN_SLOTS
KILN_INLINE void kiln_disperse(KILN_SELF) {
    if (!KILN_SERIAL)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    if ((KILN_SERIAL ? k->group->finished++ : atomic_inc(&k->group->finished)) == k->groupSize - 1)
        atom_xchg(k->slot, 0UL);
}
#endif

#define KILN_ALL_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

KILN_INLINE void kiln_raise(volatile __local uint* word, uint value) {
    if (*word >= value)
        return;
    if (KILN_SERIAL)
        *word = value;
    else
        atomic_max(word, value);
}

// Three sets of words take turns, so that one can be cleared while another is still being read.
KILN_INLINE void kiln_take_turn(KILN_SELF) {
    k->turn = k->turn == 2 ? 0 : k->turn + 1;
    volatile __local uint* next = k->group->places[k->turn == 2 ? 0 : k->turn + 1];
    if (k->localId == 0)
        next[0] = next[1] = next[2] = next[3] = 0;
}

// The one barrier of a kernel that is inside out. `place` is the site at which the work-item waits,
// plus one, or 0 if it has ended. The group finds its highest and its lowest place and round, each
// with a work-item that is there, and goes on if they are one barrier in one round.
KILN_INLINE bool kiln_goes_on(KILN_SELF, uint place) {
    volatile __local uint* words = k->group->places[k->turn];
    const uint own = (ushort)~k->localId;
    kiln_raise(words, place << 16 | own);
    kiln_raise(words + 1, ~place << 16 | own);
    kiln_raise(words + 2, k->rounds << 16 | own);
    kiln_raise(words + 3, ~k->rounds << 16 | own);
    barrier(KILN_ALL_FENCES);
    k->samePlace = words[0] >> 16 == ~words[1] >> 16;
    k->highest = words[2 * k->samePlace];
    k->lowest = words[2 * k->samePlace + 1];
    return (k->highest >> 16 == ~k->lowest >> 16) & (words[0] >> 16 != 0);
}

// Whoever still waits when the group stops is at a barrier that another did not reach.
KILN_INLINE void kiln_part(KILN_SELF, uint place) {
    if (place == 0)
        return;
    const bool isLowest = (ushort)(k->samePlace ? k->rounds : place) == ~k->lowest >> 16;
    kiln_tell(k, (place - 1) * KILN_FAULT_KINDS + KILN_MAIN_FAULT, 0,
              k->item - k->localId + (ushort)~(isLowest ? k->highest : k->lowest),
              k->samePlace ? place : (isLowest ? k->highest : ~k->lowest) >> 16);
}

KILN_INLINE void kiln_converge(void) {
    if (KILN_SERIAL)
        barrier(CLK_LOCAL_MEM_FENCE);
}

// Comes before everything that a whole group must reach.
KILN_INLINE void kiln_meet(KILN_SELF, uint site, uint fences) {
    kiln_mark(k, site, false);
#if KILN_RACES
    kiln_fence(k, fences);
    // The shadow of local memory lies in global memory.
    if (!KILN_SERIAL)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

#define KILN_GLOBAL_IDS (uint)get_global_id(0), (uint)get_global_id(1), (uint)get_global_id(2)
