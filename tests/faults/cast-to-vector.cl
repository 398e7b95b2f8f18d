// The last float4 begins inside the buffer of floats and ends outside it.

/* project
[buffers]
a = { shape = [62], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "sum_fours"
global = [16]
local = [16]
args = { a = "a", c = "c", n = 62 }
*/

__kernel void sum_fours(__global const float *a, __global float *c, int n) {
    int i = get_global_id(0);
    float4 v = 0.0f;
    if (4 * i + (FAULTY ? 0 : 3) < n)
        v = ((__global const float4 *)a)[i]; // fault: out-of-bounds
    c[i] = v.x + v.y + v.z + v.w;
}
