// The modulus is the local id, which starts at zero.
// oracle: silent

/* project
[buffers]
a = { shape = [32], fill = { random = [0, 1000] } }

[[steps]]
kernel = "shuffle_targets"
global = [32]
local = [16]
args = { a = "a" }
*/

__kernel void shuffle_targets(__global uint *a) {
    uint choices = get_local_id(0) + !FAULTY;
    a[get_global_id(0)] %= choices; // fault: division-by-zero
}
