// Every work-item reaches a barrier, but not the same one.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "alternate"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void alternate(__global const float *a, __global float *c) {
    __local float tile[16];
    int i = get_global_id(0);
    int lid = get_local_id(0);
    if ((FAULTY ? lid : get_group_id(0)) % 2 == 0) {
        tile[lid] = a[i];
        barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
        c[i] = tile[lid ^ 2];
    } else {
        tile[lid] = -a[i];
        barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
        c[i] = tile[lid ^ 4];
    }
}
