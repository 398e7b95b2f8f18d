// Prefix sum: a repeat whose index sets an argument.
//
// In each round every element adds the one `distance` before it, and the distance doubles. After
// log2(n) rounds, each holds the sum of all elements up to itself.
__kernel void add_earlier(__global const uint* sums, __global uint* next, const int distance) {
    const int i = get_global_id(0);
    next[i] = sums[i] + (i >= distance ? sums[i - distance] : 0);
}

// What the result is checked against: one work-item with a running total.
__kernel void reference(__global const uint* input, __global uint* sums, const int n) {
    uint total = 0;
    for (int i = 0; i < n; ++i) {
        total += input[i];
        sums[i] = total;
    }
}
