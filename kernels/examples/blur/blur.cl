// Image blur: a box filter in two passes, through images and a sampler.
//
// The sampler repeats the edge's pixels, so no read needs a guard. Drop a PNG or JPEG on the
// `picture` buffer to blur your own.
__kernel void blur(read_only image2d_t source, write_only image2d_t target, sampler_t edges,
                   const int2 direction, const int radius) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int distance = -radius; distance <= radius; ++distance)
        sum += read_imagef(source, edges, pixel + distance * direction);
    write_imagef(target, pixel, sum / (2 * radius + 1));
}

// What the result is checked against: the whole box at once.
__kernel void reference(read_only image2d_t source, write_only image2d_t target, sampler_t edges,
                        const int radius) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x)
            sum += read_imagef(source, edges, pixel + (int2)(x, y));
    }
    write_imagef(target, pixel, sum / ((2 * radius + 1) * (2 * radius + 1)));
}
