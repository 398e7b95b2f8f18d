// The launch is rounded up past the data, and nothing stops the extra work-items.

/* project
[buffers]
a = { shape = [60], fill = { random = [0, 1] } }
c = { shape = [60] }

[[steps]]
kernel = "scale"
global = [64]
local = [16]
args = { a = "a", c = "c", n = 60 }
*/

__kernel void scale(__global const float *a, __global float *c, int n) {
    int i = get_global_id(0);
#if !FAULTY
    if (i >= n)
        return;
#endif
    float x = a[i]; // fault: out-of-bounds
    c[i] = 2.0f * x; // fault: out-of-bounds
}
