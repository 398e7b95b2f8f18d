// A month counted from 1 indexes a program-scope table counted from 0.

/* project
[buffers]
month = { shape = [32], fill = { expr = "i % 12 + 1" } }
c = { shape = [32] }

[[steps]]
kernel = "month_length"
global = [32]
local = [16]
args = { month = "month", c = "c" }
*/

__constant int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

__kernel void month_length(__global const int *month, __global int *c) {
    int i = get_global_id(0);
    c[i] = days[month[i] - !FAULTY]; // fault: out-of-bounds
}
