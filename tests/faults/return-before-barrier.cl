// The extra work-items return before the barrier instead of after it.

/* project
[buffers]
a = { shape = [28], fill = { random = [0, 1] } }
c = { shape = [28] }

[[steps]]
kernel = "swap_pairs"
global = [32]
local = [16]
args = { a = "a", c = "c", n = 28 }
*/

__kernel void swap_pairs(__global const float *a, __global float *c, int n) {
    __local float tile[16];
    int i = get_global_id(0);
    int lid = get_local_id(0);
#if FAULTY
    if (i >= n)
        return;
#endif
    tile[lid] = i < n ? a[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
    if (i >= n)
        return;
    c[i] = tile[lid ^ 1];
}
