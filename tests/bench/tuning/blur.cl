// A five-point blur.
__kernel void blur(__global const float* in, __global float* out, int n) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    out[y * n + x] = 0.2f * (in[y * n + x] + in[y * n + max(x - 1, 0)] + in[y * n + min(x + 1, n - 1)] +
                             in[max(y - 1, 0) * n + x] + in[min(y + 1, n - 1) * n + x]);
}
