#include <stdint.h>

// CUDA's indices have 32 bits, so these wrap round where OpenCL's would not.
__global__ void wrap(unsigned long long* out) {
    const uint64_t below = threadIdx.x - 1;
    const long long high = 1LL << 40;
    out[blockIdx.x * blockDim.x + threadIdx.x] = below + high + (threadIdx.x - 2) / 1000000000;
}
