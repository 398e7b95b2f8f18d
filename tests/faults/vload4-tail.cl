// A sliding vload4 is guarded by its first element instead of its last.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "moving_sum"
global = [32]
local = [16]
args = { a = "a", c = "c", n = 32 }
*/

__kernel void moving_sum(__global const float *a, __global float *c, int n) {
    int i = get_global_id(0);
    float4 v = 0.0f;
    if (i + (FAULTY ? 0 : 3) < n)
        v = vload4(0, a + i); // fault: out-of-bounds
    c[i] = v.x + v.y + v.z + v.w;
}
