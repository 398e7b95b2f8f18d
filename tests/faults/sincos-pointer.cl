// sincos stores each cosine one element too far.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
sines = { shape = [32] }
cosines = { shape = [32] }

[[steps]]
kernel = "unit_circle"
global = [32]
local = [16]
args = { a = "a", sines = "sines", cosines = "cosines" }
*/

__kernel void unit_circle(__global const float *a, __global float *sines,
                          __global float *cosines) {
    int i = get_global_id(0);
    sines[i] = sincos(a[i], cosines + i + FAULTY); // fault: out-of-bounds
}
