__kernel void paint(__global int* picture, const int width,
                    const int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < width && y < height)
        picture[y * width + x] = x + y;
}
