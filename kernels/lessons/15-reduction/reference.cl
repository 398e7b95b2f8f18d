// What F5 holds your result to.
__kernel void reference(__global const int* input, __global int* partial,
                        const int n, const int size) {
    const int group = get_global_id(0);
    int sum = 0;
    for (int i = group * size; i < min(n, (group + 1) * size); ++i)
        sum += input[i];
    partial[group] = sum;
}
