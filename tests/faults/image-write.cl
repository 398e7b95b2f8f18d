// A mirrored column is written one pixel to the right of the image.

/* project
[buffers]
picture = { shape = [8, 8] }

[[steps]]
kernel = "mirror_ramp"
global = [8, 8]
local = [4, 4]
args = { picture = "picture" }
*/

__kernel void mirror_ramp(__write_only image2d_t picture) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    int mirrored = get_image_width(picture) - x - !FAULTY;
    write_imagef(picture, (int2)(mirrored, y), (float4)(x / 8.0f)); // fault: out-of-bounds
}
