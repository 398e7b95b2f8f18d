// The largest value falls into a bin after the last one.

/* project
[buffers]
a = { shape = [64], fill = { expr = "i % 33" } }
bins = { shape = [8], fill = 0 }

[[steps]]
kernel = "histogram"
global = [64]
local = [16]
args = { a = "a", bins = "bins" }
*/

__kernel void histogram(__global const int *a, __global int *bins) {
    int bin = a[get_global_id(0)] / 4;
#if !FAULTY
    bin = min(bin, 7);
#endif
    atomic_inc(&bins[bin]); // fault: out-of-bounds
}
