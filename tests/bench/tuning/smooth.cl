// A mean over 7 by 7. Each work-item makes ROWS by COLUMNS elements, and unrolls by STEP.
__kernel void smooth(__global const float* in, __global float* out, int n) {
    for (int row = 0; row < ROWS; ++row) {
        for (int column = 0; column < COLUMNS; ++column) {
            const int x = get_global_id(0) * COLUMNS + column, y = get_global_id(1) * ROWS + row;
            float sum = 0;
            for (int down = -3; down <= 3; ++down) {
                __attribute__((opencl_unroll_hint(STEP))) for (int across = -3; across <= 3; ++across)
                    sum += in[clamp(y + down, 0, n - 1) * n + clamp(x + across, 0, n - 1)];
            }
            if (x < n && y < n)
                out[y * n + x] = sum / 49;
        }
    }
}
