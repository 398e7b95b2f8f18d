// What F5 holds your result to.
__kernel void reference(__global const int* values, __global int* counts,
                        const int n) {
    for (int i = 0; i < n; ++i)
        counts[values[i]] += 1;
}
