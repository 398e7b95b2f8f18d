// Mandelbrot set: work-items that take very different times.
//
// Open Buffers and choose the heat map. Nothing is expected here: near the set's border, the last
// bit of a float decides the count, and devices differ in it.
__kernel void mandelbrot(__global ushort* counts, const float2 centre, const float pixel,
                         const int limit) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const float2 middle = (float2)(get_global_size(0), get_global_size(1)) / 2;
    const float2 c = centre + ((float2)(x, y) - middle) * pixel;

    float2 z = 0.0f;
    int count = 0;
    for (; count < limit && dot(z, z) <= 4.0f; ++count)
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    counts[y * get_global_size(0) + x] = count;
}
