__kernel void local_ids(__global int* ids, int width, int height) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < width && y < height)
        ids[y * width + x] = 100 * get_local_id(1) + get_local_id(0);
}
