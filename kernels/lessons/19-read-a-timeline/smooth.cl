__kernel void smooth(__global const float* now, __global float* next,
                     const int n) {
    const int i = get_global_id(0);
    next[i] = (now[max(i - 1, 0)] + now[i] + now[min(i + 1, n - 1)]) / 3;
}
