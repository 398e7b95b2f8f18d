// The square of a matrix. Each work-item makes ROWS by COLUMNS elements, STEP terms at a time.
__kernel void product(__global const float* in, __global float* out, int n) {
    const int x = get_global_id(0) * COLUMNS, y = get_global_id(1) * ROWS;
    if (x >= n || y >= n)
        return;
    float sums[ROWS][COLUMNS] = {{0}};
    for (int j = 0; j < n; j += STEP) {
#pragma unroll
        for (int step = 0; step < STEP; ++step) {
            for (int row = 0; row < ROWS; ++row) {
                for (int column = 0; column < COLUMNS; ++column)
                    sums[row][column] += in[(y + row) * n + j + step] * in[(j + step) * n + x + column];
            }
        }
    }
    for (int row = 0; row < ROWS; ++row) {
        for (int column = 0; column < COLUMNS; ++column)
            out[(y + row) * n + x + column] = sums[row][column];
    }
}
