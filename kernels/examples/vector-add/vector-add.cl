// Vector add: one addition for every twelve bytes moved.
//
// Look at the timeline: moving the vectors to the device and back takes longer than adding them.
__kernel void vector_add(__global const float* a, __global const float* b, __global float* sum,
                         const int n) {
    const int i = get_global_id(0);
    if (i < n)
        sum[i] = a[i] + b[i];
}
