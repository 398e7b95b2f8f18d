__global__ void local_ids(int* ids, int width, int height) {
    int x = threadIdx.x + blockDim.x * blockIdx.x;
    int y = threadIdx.y + blockDim.y * blockIdx.y;
    if (x < width && y < height)
        ids[y * width + x] = 100 * threadIdx.y + threadIdx.x;
}
