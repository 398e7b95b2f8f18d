// Work-items that share data with their group. This one reverses each group's elements.
__kernel void share(__global const float* input, __global float* output, __local float* shared) {
    const int own = get_local_id(0);
    shared[own] = input[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    output[get_global_id(0)] = shared[get_local_size(0) - 1 - own];
}
