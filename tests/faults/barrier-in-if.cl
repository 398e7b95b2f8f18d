// Half of a group reaches the barrier. In the twin, whole groups take the branch.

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

__kernel void swap_pairs(__global const float *a, __global float *c) {
    __local float tile[16];
    int i = get_global_id(0);
    int lid = get_local_id(0);
    if (FAULTY ? lid < 8 : i < 16) {
        tile[lid] = a[i];
        barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
        c[i] = tile[lid ^ 1];
    }
}
