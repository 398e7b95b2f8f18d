#include <cuda_runtime.h>
#include "real.cuh"

// The pointers' address spaces must be traced through both helpers.
__device__ __forceinline__ const REAL* rowOf(const REAL* all, int i) { return all + i; }
__device__ void put(REAL* to, REAL value) { *to = value; }

extern "C" __global__ void saxpy(int n, REAL a, const REAL* __restrict__ x, REAL* y) {
    int i = threadIdx.x + blockDim.x * blockIdx.x; // in an unusual order
    REAL own = 0;
    if (i < n) {
        const REAL *first = rowOf(x, i), *second = y + i;
        own = scaled(a, *first) + *second;
        put(&y[i], own);
    }
}
