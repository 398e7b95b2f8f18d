// The last row is summed one element too far, two calls below the kernel.

/* project
[buffers]
a = { shape = [16, 4], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "row_sums"
global = [16]
local = [16]
args = { a = "a", c = "c", width = 4 }
*/

float element(__global const float *row, int x) {
    return row[x]; // fault: out-of-bounds
}

float row_sum(__global const float *row, int count) {
    float sum = 0.0f;
    for (int x = 0; x < count; x++)
        sum += element(row, x);
    return sum;
}

__kernel void row_sums(__global const float *a, __global float *c, int width) {
    int y = get_global_id(0);
    c[y] = row_sum(a + y * width, width + FAULTY);
}
