// Histogram: atomics in local memory first, and in global memory once per work-group.
//
// Many work-items add to the same bin, so a plain `+=` would lose counts.
__kernel void histogram(__global const uchar* samples, __global uint* bins, const int n) {
    __local uint counts[256];
    for (int bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[samples[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}

// What the result is checked against: one work-item counts each bin.
__kernel void reference(__global const uchar* samples, __global uint* bins, const int n) {
    uint count = 0;
    for (int i = 0; i < n; ++i)
        count += samples[i] == get_global_id(0);
    bins[get_global_id(0)] = count;
}
