// One work-item per cell of a grid that is stored row by row.
__kernel void grid(__global const float* input, __global float* output, const int width,
                   const int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < width && y < height)
        output[y * width + x] = input[y * width + x];
}
