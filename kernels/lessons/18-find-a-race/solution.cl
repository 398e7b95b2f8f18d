// Counts how often each of the values 0 to 15 occurs. Each group counts its
// own share first.
__kernel void histogram(__global const int* values, __global int* counts,
                        const int n) {
    __local int own_counts[16];
    const int i = get_global_id(0);
    const int own = get_local_id(0);
    if (own < 16)
        own_counts[own] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        atomic_inc(&own_counts[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < 16)
        atomic_add(&counts[own], own_counts[own]);
}
