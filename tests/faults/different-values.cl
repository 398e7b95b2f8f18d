// Work-items store different values in one flag. Storing the same one is harmless.

/* project
[buffers]
a = { shape = [32], fill = { expr = "i % 4" } }
found = { shape = [1], fill = 0 }

[[steps]]
kernel = "any_zero"
global = [32]
local = [16]
args = { a = "a", found = "found" }
*/

__kernel void any_zero(__global const int *a, __global int *found) {
    int i = get_global_id(0);
    if (a[i] == 0)
        found[0] = FAULTY ? i + 1 : 1; // fault: race
}
