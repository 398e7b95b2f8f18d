// The row stride is the height instead of the width.

/* project
[buffers]
a = { shape = [16, 8], fill = { random = [0, 1] } }
c = { shape = [16, 8] }

[[steps]]
kernel = "negate"
global = [8, 16]
local = [4, 4]
args = { a = "a", c = "c", width = 8, height = 16 }
*/

__kernel void negate(__global const float *a, __global float *c, int width, int height) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    int stride = FAULTY ? height : width;
    c[y * width + x] = -a[y * stride + x]; // fault: out-of-bounds
}
