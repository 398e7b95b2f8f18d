// Matrix product: C = A B, with one work-item per element of C. Compare shows the faster kernels
// of ladder.cl beside this one.
//
// A has m rows and k columns, B has k rows and n columns, and all are stored row by row.
// Dimension 0 runs along a row, so that neighbouring work-items read neighbouring elements of B.
__kernel void matmul(const int m, const int n, const int k, __global const float* a,
                     __global const float* b, __global float* c) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= m || column >= n)
        return;

    float sum = 0.0f;
    for (int j = 0; j < k; ++j)
        sum += a[row * k + j] * b[j * n + column];
    c[row * n + column] = sum;
}

// What the result is checked against: the same product, from the last term to the first.
__kernel void reference(const int m, const int n, const int k, __global const float* a,
                        __global const float* b, __global float* c) {
    const int i = get_global_id(0);
    if (i >= m * n)
        return;
    float sum = 0.0f;
    for (int j = k - 1; j >= 0; --j)
        sum += a[i / n * k + j] * b[j * n + i % n];
    c[i] = sum;
}
