// The last point reads a field of the point after it.

/* project
[buffers]
p = { shape = [32], fill = { fields = { x = { random = [0, 1] }, y = { random = [0, 1] } } } }
c = { shape = [32] }

[[steps]]
kernel = "edge_width"
global = [32]
local = [16]
args = { p = "p", c = "c", n = 32 }
*/

typedef struct {
    float x, y;
} Point;

__kernel void edge_width(__global const Point *p, __global float *c, int n) {
    int i = get_global_id(0);
    int next = FAULTY ? i + 1 : (i + 1) % n;
    c[i] = (p + next)->x - (p + i)->x; // fault: out-of-bounds
}
