// A counter is incremented atomically, then read back with a plain load.

/* project
[buffers]
counter = { shape = [1], fill = 0 }
ticket = { shape = [32] }

[[steps]]
kernel = "take_ticket"
global = [32]
local = [16]
args = { counter = "counter", ticket = "ticket" }
*/

__kernel void take_ticket(__global int *counter, __global int *ticket) {
    int i = get_global_id(0);
#if FAULTY
    atomic_inc(counter); // fault: race
    ticket[i] = *counter - 1; // fault: race
#else
    ticket[i] = atomic_inc(counter);
#endif
}
