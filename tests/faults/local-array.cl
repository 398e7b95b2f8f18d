// The local array is smaller than the work-group.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "reverse"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void reverse(__global const float *a, __global float *c) {
    __local float tile[FAULTY ? 12 : 16];
    int lid = get_local_id(0);
    tile[lid] = a[get_global_id(0)]; // fault: out-of-bounds
    barrier(CLK_LOCAL_MEM_FENCE);
    c[get_global_id(0)] = tile[15 - lid]; // fault: out-of-bounds
}
