// Work-items with the same value increment one bin with a plain ++.

/* project
[buffers]
a = { shape = [64], fill = { random = [0, 8] } }
bins = { shape = [8], fill = 0 }

[[steps]]
kernel = "histogram"
global = [64]
local = [16]
args = { a = "a", bins = "bins" }
*/

__kernel void histogram(__global const int *a, __global int *bins) {
    int bin = a[get_global_id(0)];
#if FAULTY
    bins[bin]++; // fault: race
#else
    atomic_inc(&bins[bin]);
#endif
}
