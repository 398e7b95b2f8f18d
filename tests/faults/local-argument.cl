// A rotation through a local argument does not wrap around at the end of the group.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "rotate_left"
global = [32]
local = [16]
args = { a = "a", c = "c", tile = { local = 16 } }
*/

__kernel void rotate_left(__global const float *a, __global float *c, __local float *tile) {
    int lid = get_local_id(0);
    tile[lid] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int next = FAULTY ? lid + 1 : (lid + 1) % get_local_size(0);
    c[get_global_id(0)] = tile[next]; // fault: out-of-bounds
}
