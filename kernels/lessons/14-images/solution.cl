__constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE |
                               CLK_ADDRESS_CLAMP_TO_EDGE |
                               CLK_FILTER_NEAREST;

__kernel void smooth(__read_only image2d_t source,
                     __write_only image2d_t target) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= get_image_width(target) || at.y >= get_image_height(target))
        return;
    const int2 step = (int2)(1, 0);
    const float4 sum = read_imagef(source, sampler, at - step) +
                       read_imagef(source, sampler, at) +
                       read_imagef(source, sampler, at + step);
    write_imagef(target, at, sum / 3);
}
