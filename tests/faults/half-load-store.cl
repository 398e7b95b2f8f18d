// The guard lets one work-item too many load and store a half.

/* project
[buffers]
a = { shape = [30], fill = { random = [0, 1] } }
c = { shape = [30] }

[[steps]]
kernel = "halve"
global = [32]
local = [16]
args = { a = "a", c = "c", n = 30 }
*/

__kernel void halve(__global const half *a, __global half *c, int n) {
    int i = get_global_id(0);
    if (i >= n + FAULTY)
        return;
    float x = vload_half(i, a); // fault: out-of-bounds
    vstore_half(0.5f * x, i, c); // fault: out-of-bounds
}
