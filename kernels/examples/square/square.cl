// Squaring an array: the smallest useful kernel.
//
// Every work-item runs this function once. Its global id tells it which element is its own.
// Press F5 to run. Then change the formula and run again: Kiln shows the first wrong element.
__kernel void square(__global const float* input, __global float* output, const int n) {
    const int i = get_global_id(0);

    // The launch is rounded up to whole work-groups, so the last work-items may have no element.
    if (i < n)
        output[i] = input[i] * input[i];
}
