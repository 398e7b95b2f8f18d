// The last group leaves the end of its tile unwritten, then reads all of it.

/* project
[buffers]
a = { shape = [28], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "reverse"
global = [32]
local = [16]
args = { a = "a", c = "c", n = 28 }
*/

__kernel void reverse(__global const float *a, __global float *c, int n) {
    __local float tile[16];
    int i = get_global_id(0);
    int lid = get_local_id(0);
    if (i < n)
        tile[lid] = a[i];
#if !FAULTY
    else
        tile[lid] = 0.0f;
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    c[i] = tile[15 - lid]; // fault: uninitialized
}
