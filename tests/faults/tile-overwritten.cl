// The next tile is loaded while other work-items still read this one.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "total_distance"
global = [32]
local = [16]
args = { a = "a", c = "c", n = 32 }
*/

__kernel void total_distance(__global const float *a, __global float *c, int n) {
    __local float tile[16];
    int i = get_global_id(0);
    int lid = get_local_id(0);
    float sum = 0.0f;
    for (int first = 0; first < n; first += 16) {
        tile[lid] = a[first + lid]; // fault: race
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 16; j++)
            sum += fabs(a[i] - tile[j]); // fault: race
#if !FAULTY
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
    c[i] = sum;
}
