// Weighs each element, and then reverses each group's 64 elements.
__kernel void mirror(__global const float* input, __constant float* weights,
                     __global float* output) {
    __local float shared[64];
    const int own = get_local_id(0);
    shared[own] = input[get_global_id(0)] * weights[own];
    barrier(CLK_LOCAL_MEM_FENCE);
    output[get_global_id(0)] = shared[63 - own];
}
