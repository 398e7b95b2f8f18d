// Work-items leave a loop with a barrier as each one finishes.

/* project
[buffers]
a = { shape = [32], fill = { expr = "i" } }
c = { shape = [32] }

[[steps]]
kernel = "decay"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void decay(__global const float *a, __global float *c) {
    int i = get_global_id(0);
    int leader = i - get_local_id(0);
    float x = a[i];
    for (int pass = 0; pass < 4; pass++) {
        if (a[FAULTY ? i : leader] <= pass)
            break;
        x *= 0.5f;
        barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
    }
    c[i] = x;
}
