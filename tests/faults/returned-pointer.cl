// A helper returns the address of a row past the end of the matrix.

/* project
[buffers]
a = { shape = [16, 4], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "flip_first_column"
global = [16]
local = [16]
args = { a = "a", c = "c", height = 16 }
*/

__global const float *row_of(__global const float *m, int y) {
    return m + 4 * y;
}

__kernel void flip_first_column(__global const float *a, __global float *c, int height) {
    int y = get_global_id(0);
    __global const float *row = row_of(a, height - y - !FAULTY);
    c[y] = row[0]; // fault: out-of-bounds
}
