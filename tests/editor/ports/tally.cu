__device__ void count(unsigned* bins, int value) { atomicAdd(&bins[value & 15], 1); }

__global__ void tally(const int* values, unsigned* bins, int n) {
    __shared__ unsigned local[16];
    if (threadIdx.x < 16)
        local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        count(local, values[i]);
    __syncthreads();
    if (threadIdx.x < 16)
        atomicAdd(bins + threadIdx.x, local[threadIdx.x]);
}
