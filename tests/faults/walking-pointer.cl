// The pointer is advanced before it is read instead of after.

/* project
[buffers]
a = { shape = [64], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "chunk_sums"
global = [16]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void chunk_sums(__global const float *a, __global float *c) {
    int i = get_global_id(0);
    __global const float *p = a + 4 * i;
    float sum = 0.0f;
    for (int j = 0; j < 4; j++) {
#if FAULTY
        sum += *++p; // fault: out-of-bounds
#else
        sum += *p++;
#endif
    }
    c[i] = sum;
}
