// A strided loop with a barrier runs once more for some work-items.

/* project
[buffers]
a = { shape = [40], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "strided_sum"
global = [16]
local = [16]
args = { a = "a", c = "c", n = 40 }
*/

__kernel void strided_sum(__global const float *a, __global float *c, int n) {
    int lid = get_local_id(0);
    int end = FAULTY ? n : (n + 15) / 16 * 16;
    float sum = 0.0f;
    for (int j = lid; j < end; j += 16) {
        sum += j < n ? a[j] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE); // fault: divergent-barrier
    }
    c[lid] = sum;
}
