// The filter is reversed with taps - j, which starts one past the constant weights.

/* project
[buffers]
a = { shape = [36], fill = { random = [0, 1] } }
weights = { shape = [5], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "convolve"
global = [32]
local = [16]
args = { a = "a", weights = "weights", c = "c", taps = 5 }
*/

__kernel void convolve(__global const float *a, __constant float *weights, __global float *c,
                       int taps) {
    int i = get_global_id(0);
    float sum = 0.0f;
    for (int j = 0; j < taps; j++)
        sum += a[i + j] * weights[taps - j - !FAULTY]; // fault: out-of-bounds
    c[i] = sum;
}
