// An integer mean divides by a count that is zero for an empty bin.
// oracle: silent

/* project
[buffers]
sum = { shape = [32], fill = { random = [0, 100] } }
count = { shape = [32], fill = { expr = "i % 5" } }
c = { shape = [32] }

[[steps]]
kernel = "mean"
global = [32]
local = [16]
args = { sum = "sum", count = "count", c = "c" }
*/

__kernel void mean(__global const int *sum, __global const int *count, __global int *c) {
    int i = get_global_id(0);
    c[i] = (FAULTY || count[i] != 0) ? sum[i] / count[i] : 0; // fault: division-by-zero
}
