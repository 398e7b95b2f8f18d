#define TILE 8

__global__ void flip(const int* input, int* output, int side) {
    __shared__ int tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockDim.y * blockIdx.y + threadIdx.y;
    tile[threadIdx.y][threadIdx.x] = input[y * side + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    output[y * side + x] = tile[threadIdx.x][threadIdx.y];
}
