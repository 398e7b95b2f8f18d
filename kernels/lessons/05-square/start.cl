__kernel void square(__global const float* input, __global float* output) {
    // Square one element.
}
