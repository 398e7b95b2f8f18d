// One lane of an integer vector divisor is zero.
// oracle: silent

/* project
[buffers]
a = { shape = [16], fill = { random = [0, 100] } }
steps = { shape = [16], fill = { expr = "(int4)(1, 2, i, 4)" } }
c = { shape = [16] }

[[steps]]
kernel = "quantize"
global = [16]
local = [16]
args = { a = "a", steps = "steps", c = "c" }
*/

__kernel void quantize(__global const int4 *a, __global const int4 *steps, __global int4 *c) {
    int i = get_global_id(0);
    int4 divisor = steps[i];
#if !FAULTY
    divisor = max(divisor, 1);
#endif
    c[i] = a[i] / divisor; // fault: division-by-zero
}
