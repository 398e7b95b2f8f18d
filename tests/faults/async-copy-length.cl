// The last group copies a whole tile although less than that is left.
// oracle: elsewhere

/* project
[buffers]
a = { shape = [28], fill = { random = [0, 1] } }
c = { shape = [28] }

[[steps]]
kernel = "square"
global = [32]
local = [16]
args = { a = "a", c = "c", n = 28 }
*/

__kernel void square(__global const float *a, __global float *c, int n) {
    __local float tile[16];
    int lid = get_local_id(0);
    int first = 16 * get_group_id(0);
    int count = FAULTY ? 16 : min(16, n - first);
    event_t copied = async_work_group_copy(tile, a + first, count, 0); // fault: out-of-bounds
    wait_group_events(1, &copied);
    if (first + lid < n)
        c[first + lid] = tile[lid] * tile[lid];
}
