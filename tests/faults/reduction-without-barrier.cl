// No barrier separates the rounds of a tree reduction.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [2] }

[[steps]]
kernel = "reduce"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void reduce(__global const float *a, __global float *c) {
    __local float part[16];
    int lid = get_local_id(0);
    part[lid] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 8; step > 0; step /= 2) {
        if (lid < step)
            part[lid] += part[lid + step]; // fault: race
#if !FAULTY
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
    if (lid == 0)
        c[get_group_id(0)] = part[0];
}
