// The column runs past its row and into the next, still inside the array.

/* project
[buffers]
a = { shape = [4, 4], fill = { random = [0, 1] } }
c = { shape = [4, 4] }

[[steps]]
kernel = "shift_top_row"
global = [4, 4]
local = [4, 4]
args = { a = "a", c = "c" }
*/

__kernel void shift_top_row(__global const float *a, __global float *c) {
    __local float tile[4][4];
    int x = get_local_id(0);
    int y = get_local_id(1);
    tile[y][x] = a[y * 4 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    int right = FAULTY ? x + 1 : min(x + 1, 3);
    c[y * 4 + x] = tile[y][x] - tile[0][right]; // fault: out-of-bounds
}
