__kernel void square(__global const float* input, __global float* output) {
    const int i = get_global_id(0);
    output[i] = input[i] * input[i];
}
