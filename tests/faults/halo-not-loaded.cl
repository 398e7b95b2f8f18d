// The left halo of the tile is loaded, and the right one forgotten.

/* project
[buffers]
a = { shape = [34], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "blur"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void blur(__global const float *a, __global float *c) {
    __local float tile[18];
    int i = get_global_id(0);
    int lid = get_local_id(0);
    tile[lid + 1] = a[i + 1];
    if (lid == 0)
        tile[0] = a[i];
#if !FAULTY
    if (lid == 15)
        tile[17] = a[i + 2];
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    c[i] = (tile[lid] + tile[lid + 1] + tile[lid + 2]) / 3.0f; // fault: uninitialized
}
