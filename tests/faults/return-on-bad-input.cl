// One work-item returns before the barrier. In the twin, none ever does.

/* project
[buffers]
a = { shape = [32], fill = { expr = "i" } }
c = { shape = [32], fill = 0 }

[[steps]]
kernel = "swap_roots"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void swap_roots(__global const float *a, __global float *c) {
    __local float tile[16];
    int i = get_global_id(0);
    int lid = get_local_id(0);
    tile[lid] = sqrt(a[i]);
    if (FAULTY ? a[i] <= 0.0f : a[i] < 0.0f)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
    c[i] = tile[lid ^ 1];
}
