// The barrier fences local memory, but the data passes through global memory.

/* project
[buffers]
a = { shape = [16], fill = { random = [0, 1] } }
scratch = { shape = [16], fill = 0 }
c = { shape = [16] }

[[steps]]
kernel = "reverse"
global = [16]
local = [16]
args = { a = "a", scratch = "scratch", c = "c" }
*/

__kernel void reverse(__global const float *a, __global float *scratch, __global float *c) {
    int i = get_global_id(0);
    scratch[i] = a[i] + 1.0f; // fault: race
    barrier(FAULTY ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    c[i] = scratch[15 - i]; // fault: race
}
