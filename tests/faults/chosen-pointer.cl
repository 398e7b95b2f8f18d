// The shorter of two buffers is indexed as if it were the longer.

/* project
[buffers]
large = { shape = [32], fill = { random = [0, 1] } }
small = { shape = [16], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "interleave"
global = [32]
local = [16]
args = { large = "large", small = "small", c = "c" }
*/

__kernel void interleave(__global const float *large, __global const float *small,
                         __global float *c) {
    int i = get_global_id(0);
    __global const float *from = i % 2 ? small : large;
    int j = (!FAULTY && i % 2) ? i / 2 : i;
    c[i] = from[j]; // fault: out-of-bounds
}
