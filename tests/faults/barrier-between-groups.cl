// A barrier is expected to order work-items of different groups.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
scratch = { shape = [32], fill = 0 }
c = { shape = [32] }

[[steps]]
kernel = "exchange"
global = [32]
local = [16]
args = { a = "a", scratch = "scratch", c = "c" }
*/

__kernel void exchange(__global const float *a, __global float *scratch, __global float *c) {
    int i = get_global_id(0);
    scratch[i] = a[i] + 1.0f; // fault: race
    barrier(CLK_GLOBAL_MEM_FENCE);
    int partner = i ^ (FAULTY ? 16 : 8);
    c[i] = scratch[partner]; // fault: race
}
