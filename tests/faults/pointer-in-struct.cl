// A view keeps its pointer in a private struct, with a stride that is too long.

/* project
[buffers]
a = { shape = [16, 4], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "last_column"
global = [16]
local = [16]
args = { a = "a", c = "c" }
*/

typedef struct {
    __global const float *data;
    int stride;
} View;

__kernel void last_column(__global const float *a, __global float *c) {
    int y = get_global_id(0);
    View view = {a, 4 + FAULTY};
    c[y] = view.data[y * view.stride + 3]; // fault: out-of-bounds
}
