__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

__kernel void smooth(__read_only image2d_t source,
                     __write_only image2d_t target) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= get_image_width(target) || at.y >= get_image_height(target))
        return;
    write_imagef(target, at, read_imagef(source, sampler, at));
}
