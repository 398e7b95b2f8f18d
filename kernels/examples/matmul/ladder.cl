// The matrix product, rung by rung. Each does more arithmetic for every element that it loads.

// An element of a matrix, with zeros all round it. EVEN says that no tile reaches over an edge.
float element(__global const float* matrix, int rows, int columns, int row, int column) {
    return EVEN || (row < rows && column < columns) ? matrix[row * columns + column] : 0.0f;
}

// Rung 1. A group copies square tiles of A and B into local memory, and each is used 16 times.
__kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void tiles(const int m, const int n, const int k, __global const float* a,
           __global const float* b, __global float* c) {
    __local float left[16][16], right[16][16];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int first = 0; first < k; first += 16) {
        left[y][x] = element(a, m, k, row, first + x);
        right[y][x] = element(b, k, n, first + y, column);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 16; ++j)
            sum += left[y][j] * right[j][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

// Four neighbours in a row. With EVEN they are aligned, and move as one.
float4 four(__global const float* matrix, int rows, int columns, int row, int column) {
    if (EVEN)
        return *(__global const float4*)(matrix + row * columns + column);
    return (float4)(element(matrix, rows, columns, row, column),
                    element(matrix, rows, columns, row, column + 1),
                    element(matrix, rows, columns, row, column + 2),
                    element(matrix, rows, columns, row, column + 3));
}

void put_four(float4 values, __global float* matrix, int rows, int columns, int row, int column) {
    if (EVEN) {
        *(__global float4*)(matrix + row * columns + column) = values;
        return;
    }
    const float each[4] = {values.x, values.y, values.z, values.w};
    for (int lane = 0; lane < 4 && row < rows && column + lane < columns; ++lane)
        matrix[row * columns + column + lane] = each[lane];
}

// Rung 2. A work-item keeps 8 by 4 sums in registers, so 12 numbers feed 32 multiply-adds.
__kernel void registers(const int m, const int n, const int k, __global const float* a,
                        __global const float* b, __global float* c) {
    const int column = 4 * get_global_id(0), row = 8 * get_global_id(1);
    if (row >= m || column >= n)
        return;
    float4 sums[8] = {0};
    for (int j = 0; j < k; ++j) {
        const float4 right = four(b, k, n, j, column);
#pragma unroll
        for (int y = 0; y < 8; ++y)
            sums[y] += element(a, m, k, row + y, j) * right;
    }
#pragma unroll
    for (int y = 0; y < 8; ++y)
        put_four(sums[y], c, m, n, row + y, column);
}

float16 sixteen(__global const float* matrix, int rows, int columns, int row, int column) {
    if (EVEN || (row < rows && column + 16 <= columns))
        return vload16(0, matrix + row * columns + column);
    float each[16];
    for (int lane = 0; lane < 16; ++lane)
        each[lane] = element(matrix, rows, columns, row, column + lane);
    return vload16(0, each);
}

// Rung 3, for a CPU, whose registers hold 16 floats each. A group copies a strip of B into local
// memory, where its rows lie side by side and so all fit the nearest cache. Each work-item then
// adds that strip's terms to its 6 by 64 sums.
#define STRIP 128

__kernel void for_cpu(const int m, const int n, const int k, __global const float* a,
                      __global const float* b, __global float* c) {
    __local float16 strip[STRIP][4];
    const int column = 64 * get_global_id(0), row = 6 * get_global_id(1);
    float16 sums[6][4] = {{0}};
    for (int first = 0; first < k; first += STRIP) {
        for (int j = get_local_id(1); j < STRIP; j += get_local_size(1)) {
#pragma unroll
            for (int x = 0; x < 4; ++x)
                strip[j][x] = sixteen(b, k, n, first + j, column + 16 * x);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const int terms = row < m ? min(STRIP, k - first) : 0;
        for (int j = 0; j < terms; ++j) {
#pragma unroll
            for (int y = 0; y < 6; ++y) {
                const float left = a[min(row + y, m - 1) * k + first + j];
#pragma unroll
                for (int x = 0; x < 4; ++x)
                    sums[y][x] += left * strip[j][x];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int part = 0; part < 6 * 4; ++part) {
        const int y = row + part / 4, x = column + part % 4 * 16;
        const float16 sum = sums[part / 4][part % 4];
        if (y < m) {
            put_four(sum.s0123, c, m, n, y, x);
            put_four(sum.s4567, c, m, n, y, x + 4);
            put_four(sum.s89ab, c, m, n, y, x + 8);
            put_four(sum.scdef, c, m, n, y, x + 12);
        }
    }
}

// Rung 3, for a GPU: tiles and registers together. A group makes 128 by 128 elements, and each
// work-item 8 by 8 of them, as four blocks that lie 64 apart. The next tiles are on their way from
// global memory while these are used, and two sets of tiles take turns, which saves a barrier.
#define DEPTH 16

__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void for_gpu(const int m, const int n, const int k, __global const float* a,
             __global const float* b, __global float* c) {
    // The tile of A is stored turned, so that four rows' factors are one load.
    __local float4 left[2][DEPTH][33], right[2][DEPTH][32];
    const int own = get_local_id(0), x = own % 16, y = own / 16;
    const int top = 128 * get_group_id(1), side = 128 * get_group_id(0);
    // What this work-item copies: two fours of each tile.
    const int a_row = own / 4, a_term = own % 4 * 4, b_term = own / 32, b_four = own % 32;
    float4 sums[8][2] = {{0}}, next_a[2], next_b[2];
#pragma unroll
    for (int i = 0; i < 2; ++i) {
        next_a[i] = four(a, m, k, top + a_row + 64 * i, a_term);
        next_b[i] = four(b, k, n, b_term + 8 * i, side + 4 * b_four);
    }
    for (int first = 0, turn = 0; first < k; first += DEPTH, turn ^= 1) {
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            ((__local float*)left[turn][a_term])[a_row + 64 * i] = next_a[i].x;
            ((__local float*)left[turn][a_term + 1])[a_row + 64 * i] = next_a[i].y;
            ((__local float*)left[turn][a_term + 2])[a_row + 64 * i] = next_a[i].z;
            ((__local float*)left[turn][a_term + 3])[a_row + 64 * i] = next_a[i].w;
            right[turn][b_term + 8 * i][b_four] = next_b[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const int ahead = first + DEPTH < k ? first + DEPTH : first;
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            next_a[i] = four(a, m, k, top + a_row + 64 * i, ahead + a_term);
            next_b[i] = four(b, k, n, ahead + b_term + 8 * i, side + 4 * b_four);
        }
#pragma unroll
        for (int j = 0; j < DEPTH; ++j) {
#pragma unroll
            for (int block = 0; block < 4; ++block) {
                const int down = block / 2, across = block % 2;
                const float4 factors = left[turn][j][y + 16 * down];
                const float4 terms = right[turn][j][x + 16 * across];
                sums[4 * down][across] += factors.x * terms;
                sums[4 * down + 1][across] += factors.y * terms;
                sums[4 * down + 2][across] += factors.z * terms;
                sums[4 * down + 3][across] += factors.w * terms;
            }
        }
    }
#pragma unroll
    for (int row = 0; row < 8; ++row) {
#pragma unroll
        for (int across = 0; across < 2; ++across)
            put_four(sums[row][across], c, m, n, top + 4 * y + row / 4 * 64 + row % 4,
                     side + 4 * x + 64 * across);
    }
}
