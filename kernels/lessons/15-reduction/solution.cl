// Each group leaves the sum of its elements in its own element of
// `partial`.
__kernel void reduce(__global const int* input, __global int* partial,
                     __local int* scratch, const int n) {
    const int i = get_global_id(0);
    const int own = get_local_id(0);
    scratch[own] = i < n ? input[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
        if (own < active)
            scratch[own] += scratch[own + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (own == 0)
        partial[get_group_id(0)] = scratch[0];
}
