// Every work-item adds to one element without an atomic.

/* project
[buffers]
a = { shape = [32], fill = { random = [1, 100] } }
sum = { shape = [1], fill = 0 }

[[steps]]
kernel = "total"
global = [32]
local = [16]
args = { a = "a", sum = "sum" }
*/

__kernel void total(__global const int *a, __global int *sum) {
    int x = a[get_global_id(0)];
#if FAULTY
    sum[0] += x; // fault: race
#else
    atomic_add(sum, x);
#endif
}
