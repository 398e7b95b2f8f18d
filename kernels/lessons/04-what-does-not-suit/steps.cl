// Three ways to copy `next` into `result`, each in N steps.

// No step needs another.
__kernel void apart(__global const int* next, __global int* result,
                    const int n) {
    const int i = get_global_id(0);
    result[i] = next[i];
}

// One work-item takes them all, in order.
__kernel void sequential(__global const int* next, __global int* result,
                         const int n) {
    for (int i = 0; i < n; ++i)
        result[i] = next[i];
}

// Each step learns from the last where to go.
__kernel void chasing(__global const int* next, __global int* result,
                      const int n) {
    int i = 0;
    for (int step = 0; step < n; ++step) {
        const int to = next[i];
        result[i] = to;
        i = to;
    }
}
