// A local scalar is reused for a second broadcast before everyone has read the first.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "subtract_ends"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void subtract_ends(__global const float *a, __global float *c) {
    __local float shared;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        shared = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float first = shared; // fault: race
#if !FAULTY
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (get_local_id(0) == 15)
        shared = a[i]; // fault: race
    barrier(CLK_LOCAL_MEM_FENCE);
    c[i] = a[i] - 0.5f * (first + shared);
}
