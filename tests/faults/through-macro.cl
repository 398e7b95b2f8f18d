// An indexing macro is given a row below the last one.

/* project
[buffers]
a = { shape = [8, 8], fill = { random = [0, 1] } }
c = { shape = [8, 8] }

[[steps]]
kernel = "gradient"
global = [8, 8]
local = [4, 4]
args = { a = "a", c = "c", n = 8 }
*/

#define AT(m, y, x) m[(y) * n + (x)]

__kernel void gradient(__global const float *a, __global float *c, int n) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    int down = min(y + 1, n - 1 + FAULTY);
    float below = AT(a, down, x); // fault: out-of-bounds
    AT(c, y, x) = below - AT(a, y, x);
}
