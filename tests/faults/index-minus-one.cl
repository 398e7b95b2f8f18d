// The first work-item reads its left neighbour, which does not exist.

/* project
[buffers]
a = { shape = [64], fill = { random = [0, 1] } }
c = { shape = [64] }

[[steps]]
kernel = "difference"
global = [64]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void difference(__global const float *a, __global float *c) {
    int i = get_global_id(0);
    float left = (FAULTY || i > 0) ? a[i - 1] : 0.0f; // fault: out-of-bounds
    c[i] = a[i] - left;
}
