// The global id picks who fills a local argument, so only group 0 has it.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "subtract_first"
global = [32]
local = [16]
args = { a = "a", c = "c", first = { local = 1 } }
*/

__kernel void subtract_first(__global const float *a, __global float *c, __local float *first) {
    int i = get_global_id(0);
    if ((FAULTY ? get_global_id(0) : get_local_id(0)) == 0)
        *first = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    c[i] = a[i] - *first; // fault: uninitialized
}
