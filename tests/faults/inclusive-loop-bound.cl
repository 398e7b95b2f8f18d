// The loop tests with <= and reads one element too many.

/* project
[buffers]
a = { shape = [20], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "count_above"
global = [16]
local = [16]
args = { a = "a", c = "c", n = 20 }
*/

__kernel void count_above(__global const float *a, __global int *c, int n) {
    int i = get_global_id(0);
    int count = 0;
#if FAULTY
    for (int j = 0; j <= n; j++)
#else
    for (int j = 0; j < n; j++)
#endif
        count += a[j] > i / 16.0f; // fault: out-of-bounds
    c[i] = count;
}
