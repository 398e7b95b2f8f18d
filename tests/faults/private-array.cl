// A window of radius 2 needs five private elements and has four.

/* project
[buffers]
a = { shape = [36], fill = { random = [0, 1] } }
c = { shape = [32] }

[[steps]]
kernel = "window_max"
global = [32]
local = [16]
args = { a = "a", c = "c", radius = 2 }
*/

__kernel void window_max(__global const float *a, __global float *c, int radius) {
    int i = get_global_id(0);
    float window[5 - FAULTY];
    for (int j = 0; j <= 2 * radius; j++)
        window[j] = a[i + j]; // fault: out-of-bounds
    c[i] = fmax(fmax(window[0], window[1]), fmax(window[2], window[3]));
}
