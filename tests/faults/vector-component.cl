// One lane is written in a vector past the end of the buffer.

/* project
[buffers]
v = { shape = [30], fill = { random = [0, 1] } }

[[steps]]
kernel = "flatten"
global = [32]
local = [16]
args = { v = "v", n = 30 }
*/

__kernel void flatten(__global float4 *v, int n) {
    int i = get_global_id(0);
    if (i < n + FAULTY)
        v[i].z = 0.0f; // fault: out-of-bounds
}
