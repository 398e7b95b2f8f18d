// Breadth-first search: a repeat that goes on until a buffer says stop.
//
// The graph is a grid in which every node has four neighbours, with -1 where an edge of the grid
// leaves none. Each round labels the nodes next to those of the round before. Run, open Buffers,
// choose the heat map of `distance` and press Play.
__kernel void expand(__global const int4* neighbours, __global int* distance, __global int* grew,
                     const int level) {
    const int node = get_global_id(0);
    if (atomic_add(&distance[node], 0) != level)
        return;

    const int next[4] = {neighbours[node].x, neighbours[node].y, neighbours[node].z,
                         neighbours[node].w};
    for (int edge = 0; edge < 4; ++edge) {
        // Two nodes can reach the same neighbour at once; only one of them labels it.
        if (next[edge] >= 0 && atomic_cmpxchg(&distance[next[edge]], -1, level + 1) == -1)
            atomic_xchg(grew, 1);
    }
}
