// Two local arrays swap roles, and only one of them has the padding element.

/* project
[buffers]
a = { shape = [16], fill = { random = [0, 1] } }
c = { shape = [16] }

[[steps]]
kernel = "smooth"
global = [16]
local = [16]
args = { a = "a", c = "c" }
*/

__kernel void smooth(__global const float *a, __global float *c) {
    __local float ping[17];
    __local float pong[17 - FAULTY];
    __local float *from = ping, *to = pong;
    int lid = get_local_id(0);
    from[lid] = a[lid];
    if (lid == 0) {
        ping[16] = 0.0f;
        pong[16 - FAULTY] = 0.0f;
    }
    for (int pass = 0; pass < 2; pass++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        to[lid] = 0.5f * (from[lid] + from[lid + 1]); // fault: out-of-bounds
        __local float *old = from;
        from = to;
        to = old;
    }
    c[lid] = from[lid];
}
