__kernel void vector_add(__global const float* a, __global const float* b,
                         __global float* c, const int n) {
    const int i = get_global_id(0);
    if (4 * i + 4 <= n) {
        vstore4(vload4(i, a) + vload4(i, b), i, c);
    } else {
        for (int j = 4 * i; j < n; ++j)
            c[j] = a[j] + b[j];
    }
}
