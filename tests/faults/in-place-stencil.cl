// A stencil writes into the buffer that its neighbours read.

/* project
[buffers]
a = { shape = [34], fill = { random = [0, 1] } }
c = { shape = [34], fill = 0 }

[[steps]]
kernel = "blur"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void blur(__global float *a, __global float *c) {
    int i = get_global_id(0) + 1;
    __global float *out = FAULTY ? a : c;
    float mean = (a[i - 1] + a[i] + a[i + 1]) / 3.0f; // fault: race
    out[i] = mean; // fault: race
}
