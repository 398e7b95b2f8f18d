// A helper that holds a barrier is called by only part of a group.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32], fill = 0 }

[[steps]]
kernel = "swap_pairs"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

float from_partner(__local float *tile, float x) {
    int lid = get_local_id(0);
    tile[lid] = x;
    barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
    return tile[lid ^ 1];
}

__kernel void swap_pairs(__global const float *a, __global float *c) {
    __local float tile[16];
    int i = get_global_id(0);
    if (i / (FAULTY ? 8 : 16) % 2 == 0)
        c[i] = from_partner(tile, a[i]);
}
