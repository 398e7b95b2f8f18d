// Multiplies each count by a factor, and adds an offset of its own. It has
// no guard.
__kernel void scale(__global const int* counts,
                    __global const float* offsets, __global float* result,
                    const float factor) {
    const int i = get_global_id(0);
    result[i] = factor * counts[i] + offsets[i];
}
