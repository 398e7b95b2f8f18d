// What a checked kernel carries along, and how it reports a fault. The KILN_ constants and
// switches are defined above this text; the structs of the log are mirrored in check/log.h.

#define KILN_INLINE static inline __attribute__((always_inline))
// Merging two such calls can give a loop a second entry, which crashes PoCL. Nor may they be static:
// the compiler could then move a local array's address into them, where PoCL does not resolve it.
#define KILN_APART __attribute__((noinline, nomerge))
// Inlined checks run several times faster, and take a driver several times longer to compile.
#if KILN_COMPACT
#define KILN_CHECK KILN_APART
#else
#define KILN_CHECK KILN_INLINE
#endif

// The type of an expression's value: without qualifiers, and a pointer for an array.
#define KILN_TYPE(...) __typeof__(((void)0, (__VA_ARGS__)))
#define KILN_NUMBER(pointer) ((ulong)(size_t)(pointer))
#if KILN_GENERIC
#define KILN_ADDRESS(pointer) KILN_NUMBER((const volatile __generic void*)(pointer))
#else
#define KILN_ADDRESS(pointer) KILN_NUMBER(pointer)
#endif

typedef struct {
    uint tally, launch, item, region;
    ulong groupShape, first, second;
} KilnReport;

typedef struct {
    uint launch, items, lowest, unused;
    KilnReport report;
} KilnTally;

typedef struct {
    uint reportCount, outOfEpochs, recordedLaunch, unused;
    ulong recordedShape;
    KilnReport reports[KILN_REPORTS];
    KilnTally tallies[KILN_TALLIES];
    uint reach[KILN_REGIONS];
} KilnLog;

// A buffer, an image or a variable. Region 0 stands for one that must be found by its address.
typedef struct {
    ulong base, size;
    __global ulong* shadow;
    __global ulong* marks;
    uint words, space;
} KilnRegion;

typedef struct {
    uint places[3][4];
    uint slot, finished;
} KilnGroup;

typedef struct {
    __global KilnLog* log;
    __private KilnRegion* regions;
    // `item` is the group's number, followed by `localBits` bits of `localId`.
    uint launch, item, localId, localBits, groupSize, globalId;
    ulong groupShape;
    ulong reported[KILN_TALLIES / 64 + 1];
    // Whether an access was suppressed, and the rounds that loops have made since.
    uint hurt, spent;
    int returned;
    volatile __local KilnGroup* group;
    uint turn, rounds, highest, lowest, samePlace;
#if KILN_SLOTS
    __global ulong* slot;
#endif
#if KILN_RACES
    __global ulong* localShadow;
    uint localEpoch, globalEpoch;
#endif
#if KILN_COUNTS
    ulong counts[KILN_COUNTERS];
#endif
#if KILN_RECORDING
    __global uint* tape;
    __global uint* length;
    uint at, room, lastRegion;
    ulong lastOffset;
#endif
#if KILN_SURVEY
    // The word with this work-item's bit, until it has touched global memory.
    __global uint* busy;
#endif
} KilnState;

#define KILN_SELF __private KilnState* k

KILN_INLINE void kiln_begin(KILN_SELF, __private KilnRegion* regions, __global KilnLog* log,
                            uint launch) {
    const uint width = get_local_size(0), height = get_local_size(1), depth = get_local_size(2);
    const uint group = get_group_id(0) +
                       get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
    k->log = log;
    k->regions = regions;
    k->launch = launch;
    k->groupSize = width * height * depth;
    k->groupShape = width | (ulong)height << 20 | (ulong)depth << 40;
    k->localId = get_local_id(0) + width * (get_local_id(1) + height * get_local_id(2));
    k->localBits = 32 - clz(k->groupSize - 1);
    k->item = group << k->localBits | k->localId;
    k->globalId = get_global_id(0) - get_global_offset(0) +
                  get_global_size(0) * (get_global_id(1) - get_global_offset(1) +
                                        get_global_size(1) * (get_global_id(2) - get_global_offset(2)));
}

// Counts a work-item, if this is the first launch with the fault. One that is the lowest so far
// leaves its report in a place of its own, so that two can never be mixed.
KILN_APART void kiln_report(__global KilnLog* log, uint tally, uint launch, uint item, uint region,
                            ulong groupShape, ulong first, ulong second) {
    __global KilnTally* own = log->tallies + tally;
    const uint earlier = atomic_cmpxchg(&own->launch, 0, launch);
    if (earlier != 0 && earlier != launch)
        return;
    atomic_inc(&own->items);
    const uint lowest = atomic_max(&own->lowest, ~item);
    if (lowest >= ~item)
        return;
    const KilnReport report = {tally, launch, item, region, groupShape, first, second};
    if (lowest == 0) {
        own->report = report;
        return;
    }
    const uint place = atomic_inc(&log->reportCount);
    if (place < KILN_REPORTS)
        log->reports[place] = report;
}

KILN_INLINE void kiln_tell(KILN_SELF, uint tally, uint region, ulong first, ulong second) {
    kiln_report(k->log, tally, k->launch, k->item, region, k->groupShape, first, second);
}

// Reports a work-item's fault at a site only the first time.
KILN_INLINE void kiln_fault(KILN_SELF, uint site, uint kind, uint region, ulong first,
                            ulong second) {
    const uint tally = site * KILN_FAULT_KINDS + kind;
    const ulong bit = 1UL << tally % 64;
    if ((k->reported[tally / 64] & bit) != 0)
        return;
    k->reported[tally / 64] |= bit;
    kiln_tell(k, tally, region, first, second);
}

// A suppressed access may be the one that would have ended a loop.
KILN_INLINE bool kiln_is_spent(KILN_SELF) {
    return k->hurt && ++k->spent > 65536;
}
