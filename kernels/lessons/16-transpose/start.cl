// Row y of the input becomes column y of the output. Groups are 32 by 8,
// and each moves 32 by 32.
__kernel void transpose(__global const float* input, __global float* output,
                        const int rows, const int columns) {
    const int left = 32 * get_group_id(0), top = 32 * get_group_id(1);
    const int x = get_local_id(0);
    for (int y = get_local_id(1); y < 32; y += 8) {
        if (left + x < columns && top + y < rows)
            output[(left + x) * rows + top + y] =
                input[(top + y) * columns + left + x];
    }
}
