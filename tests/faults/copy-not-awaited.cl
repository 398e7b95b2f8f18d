// A tile is read before the copy that refills it has been waited for.
// oracle: elsewhere

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "square"
global = [32]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void square(__global const float *a, __global float *c) {
    __local float tile[16];
    int lid = get_local_id(0);
    tile[lid] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_copy(tile, a + 16 * get_group_id(0), 16, 0); // fault: race
#if !FAULTY
    wait_group_events(1, &copied);
#endif
    float x = tile[lid]; // fault: race
    c[get_global_id(0)] = x * x;
}
