// What a work-group does together. A barrier that only some work-items reach can hang a device, so
// the group votes on each condition that decides whether it gets to one. If the vote is split, all
// go the way of the barrier, and those that wanted otherwise become ghosts: they store nothing and
// report nothing. It is a fault only if the barrier is then reached, and the group is lost.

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

#if KILN_VOTES || KILN_SLOTS
KILN_INLINE void kiln_gather(KILN_SELF, __local KilnGroup* group, __global ulong* slots,
                             uint slotCount, __global ulong* shadows, uint shadowWords) {
    k->group = group;
    if (k->localId == 0) {
        group->ballots[0][0] = group->ballots[0][1] = group->finished = 0;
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
#endif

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

#if KILN_VOTES
// Three ballot boxes take turns, so that one barrier is enough.
KILN_INLINE bool kiln_vote(KILN_SELF, uint site, uint scope, bool wish, bool ifSplit) {
    volatile __local uint* box = k->group->ballots[k->ballot];
    k->ballot = k->ballot == 2 ? 0 : k->ballot + 1;
    if (k->localId == 0)
        k->group->ballots[k->ballot][0] = k->group->ballots[k->ballot][1] = 0;
    if (!k->ghost && box[wish] < ~k->item)
        atomic_max(box + wish, ~k->item);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint ayes = box[1], noes = box[0];
    const bool split = ayes != 0 && noes != 0;
    if (split && k->split == 0) {
        k->split = site + 1;
        k->scope = scope;
        k->absent = ~(ifSplit ? noes : ayes);
    }
    k->ghost |= split && wish != ifSplit;
    return split ? ifSplit : ayes != 0;
}

// The vote on a switch: all follow the first work-item.
KILN_INLINE long kiln_agree(KILN_SELF, uint site, uint scope, long wish) {
    if (k->localId == 0)
        k->group->choice = wish;
    barrier(CLK_LOCAL_MEM_FENCE);
    const long choice = k->group->choice;
    kiln_vote(k, site, scope, wish == choice, true);
    return choice;
}

// Past the statement that split a group, its ghosts should come back to life, which they cannot.
KILN_INLINE void kiln_rejoin(KILN_SELF, uint scope) {
    if (k->split != 0 && k->scope == scope) {
        kiln_fault(k, k->split - 1, KILN_MAIN_FAULT, 0, 0, 0);
        k->lost = k->ghost = 1;
    }
}

#define KILN_LOST (kiln_self->lost)
#else
#define KILN_LOST 0
#endif

KILN_INLINE void kiln_converge(void) {
    if (KILN_SERIAL)
        barrier(CLK_LOCAL_MEM_FENCE);
}

KILN_INLINE bool kiln_takes(__private int* jump, int kind) {
    const bool taken = *jump == kind;
    *jump = taken ? 0 : *jump;
    return taken;
}

// Comes before everything that a whole group must reach.
KILN_INLINE void kiln_meet(KILN_SELF, uint site, uint fences) {
    kiln_mark(k, site, false);
#if KILN_VOTES
    if (k->split != 0) {
        kiln_fault(k, site, KILN_MAIN_FAULT, 0, k->absent, k->split - 1);
        k->lost = k->ghost = 1;
    }
#endif
#if KILN_RACES
    kiln_fence(k, fences);
    // The shadow of local memory lies in global memory.
    if (!KILN_SERIAL)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

#define KILN_ALL_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define KILN_GLOBAL_IDS (uint)get_global_id(0), (uint)get_global_id(1), (uint)get_global_id(2)
