// Each work-item counts in local bins of its own that were never cleared.

/* project
[buffers]
a = { shape = [16, 4], fill = { random = [0, 4] } }
c = { shape = [16, 4] }

[[steps]]
kernel = "running_counts"
global = [16]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void running_counts(__global const int *a, __global int *c) {
    __local int bins[16][4];
    int lid = get_local_id(0);
#if !FAULTY
    for (int bin = 0; bin < 4; bin++)
        bins[lid][bin] = 0;
#endif
    for (int j = 4 * lid; j < 4 * lid + 4; j++)
        c[j] = ++bins[lid][a[j]]; // fault: uninitialized
}
