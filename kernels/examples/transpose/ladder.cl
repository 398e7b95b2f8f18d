// The transpose, rung by rung. All three are this kernel, with other macros.
//
// Rung 1. A group reads a tile by rows, and writes it by rows. It is turned in local memory.
// Rung 2. A column of that tile lies in one bank, so its elements are served one at a time. PAD
//         makes each row one longer, which spreads a column over all banks.
// Rung 3. A larger tile, and fewer work-items that each move many elements, keep more loads in flight.
__kernel __attribute__((reqd_work_group_size(WIDE, HIGH, 1)))
void through_tile(__global const float* input, __global float* output, const int rows,
                  const int columns) {
    __local float tile[TILE][TILE + PAD];
    const int left = TILE * get_group_id(0), top = TILE * get_group_id(1);
#pragma unroll
    for (int part = 0; part < TILE * TILE / (WIDE * HIGH); ++part) {
        const int x = get_local_id(0) + part % (TILE / WIDE) * WIDE;
        const int y = get_local_id(1) + part / (TILE / WIDE) * HIGH;
        if (left + x < columns && top + y < rows)
            tile[y][x] = input[(top + y) * columns + left + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int part = 0; part < TILE * TILE / (WIDE * HIGH); ++part) {
        const int x = get_local_id(0) + part % (TILE / WIDE) * WIDE;
        const int y = get_local_id(1) + part / (TILE / WIDE) * HIGH;
        if (top + x < rows && left + y < columns)
            output[(left + y) * rows + top + x] = tile[x][y];
    }
}
