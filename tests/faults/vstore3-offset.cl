// The offset of vstore3 counts vectors, but is given in floats.

/* project
[buffers]
a = { shape = [16], fill = { random = [0, 1] } }
c = { shape = [48] }

[[steps]]
kernel = "to_rgb"
global = [16]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void to_rgb(__global const float *a, __global float *c) {
    int i = get_global_id(0);
    float3 grey = (float3)(a[i]);
    vstore3(grey, FAULTY ? 3 * i : i, c); // fault: out-of-bounds
}
