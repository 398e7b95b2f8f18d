// One buffer is both input and output, which is safe only element by element.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }

[[steps]]
kernel = "scale"
global = [32]
local = [16]
args = { in = "a", out = "a", n = 32 }
*/

__kernel void scale(__global const float *in, __global float *out, int n) {
    int i = get_global_id(0);
    float x = in[FAULTY ? n - 1 - i : i]; // fault: race
    out[i] = 2.0f * x; // fault: race
}
