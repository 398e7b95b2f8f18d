// Game of Life: a repeat that swaps two buffers.
//
// Run, open Buffers, choose the heat map and press Play. The board wraps round at its edges. It
// starts with gliders, each of which moves one cell down and to the right in four generations.
__kernel void life(__global const uchar* board, __global uchar* next, const int side) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);

    int alive = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx)
            alive += board[(y + dy + side) % side * side + (x + dx + side) % side];
    }
    // The count includes the cell itself.
    next[y * side + x] = alive == 3 || (alive == 4 && board[y * side + x]);
}
