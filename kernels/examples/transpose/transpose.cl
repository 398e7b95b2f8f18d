// Transpose: row y of the input becomes column y of the output.
//
// Neighbouring work-items read neighbouring elements, but write a whole row apart. The Lab's Warps
// page shows what that costs a GPU, and Compare shows the kernels of ladder.cl, which avoid it.
__kernel void transpose(__global const float* input, __global float* output, const int rows,
                        const int columns) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < columns && y < rows)
        output[x * rows + y] = input[y * columns + x];
}
