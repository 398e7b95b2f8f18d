// One work-item per element.
__kernel void transform(__global const float* input, __global float* output, const int n) {
    const int i = get_global_id(0);
    if (i < n)
        output[i] = 2.0f * input[i];
}
