// One work-item per pixel of an image.
__constant sampler_t edges = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void invert(read_only image2d_t source, write_only image2d_t target) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    const float4 colour = read_imagef(source, edges, pixel);
    write_imagef(target, pixel, (float4)(1.0f - colour.xyz, colour.w));
}
