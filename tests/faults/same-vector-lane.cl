// Two work-items write the same lane of a vector instead of one lane each.

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1] } }
v = { shape = [16], fill = 0 }

[[steps]]
kernel = "pack_pairs"
global = [32]
local = [16]
args = { a = "a", v = "v" }
*/

__kernel void pack_pairs(__global const float *a, __global float2 *v) {
    int i = get_global_id(0);
    if (i % 2 == 0) {
        v[i / 2].x = a[i]; // fault: race
    } else {
#if FAULTY
        v[i / 2].x = a[i]; // fault: race
#else
        v[i / 2].y = a[i];
#endif
    }
}
