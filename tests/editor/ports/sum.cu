__global__ void sum(const float* input, float* total, int n) {
    extern __shared__ float part[];
    const unsigned int own = threadIdx.x;
    const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
    part[own] = i < n ? input[i] : 0;
    __syncthreads();
    for (unsigned int step = 1; step < blockDim.x; step *= 2) {
        if (own % (2 * step) == 0)
            part[own] += part[own + step];
        __syncthreads();
    }
    if (own == 0)
        atomicAdd(total, part[0]);
}
