// Reduction in local memory: each work-group adds up its part of an array.
//
// Work-groups cannot wait for each other, so each leaves a partial sum. The local size must be a
// power of two. Compare shows the faster kernels of ladder.cl beside this one.
__kernel void reduce(__global const float* input, __global float* partial, __local float* scratch,
                     const int n) {
    const int i = get_global_id(0);
    const int own = get_local_id(0);
    scratch[own] = i < n ? input[i] : 0.0f;

    // In each round, the lower half adds the upper half to itself.
    for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
        // Every work-item must reach the barrier, so it stands outside the `if`.
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < active)
            scratch[own] += scratch[own + active];
    }
    if (own == 0)
        partial[get_group_id(0)] = scratch[0];
}
