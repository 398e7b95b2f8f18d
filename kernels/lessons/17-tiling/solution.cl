// C = A B. A has m rows and k columns, and B has k rows and n columns.
__kernel void product(__global const float* a, __global const float* b,
                      __global float* c, const int m, const int n,
                      const int k) {
    __local float left[16][16], right[16][16];
    const int column = get_global_id(0), x = get_local_id(0);
    const int row = get_global_id(1), y = get_local_id(1);
    float sum = 0.0f;
    for (int first = 0; first < k; first += 16) {
        left[y][x] =
            row < m && first + x < k ? a[row * k + first + x] : 0.0f;
        right[y][x] = first + y < k && column < n
                          ? b[(first + y) * n + column]
                          : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE); // The tiles are whole.
        for (int j = 0; j < 16; ++j)
            sum += left[y][j] * right[j][x];
        barrier(CLK_LOCAL_MEM_FENCE); // All have done with them.
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
