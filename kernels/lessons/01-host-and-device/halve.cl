// This runs once for every element. get_global_id(0) says for which.
__kernel void halve(__global const float* input, __global float* output) {
    const int i = get_global_id(0);
    output[i] = input[i] / 2;
}
