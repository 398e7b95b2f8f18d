// A neighbour outside the image is read with a sampler that does not clamp.
// oracle: silent

/* project
[buffers]
picture = { shape = [8, 8], fill = { random = [0, 1] } }
shifted = { shape = [8, 8] }

[[steps]]
kernel = "right_neighbour"
global = [8, 8]
local = [4, 4]
args = { picture = "picture", shifted = "shifted" }
*/

#if FAULTY
#define ADDRESSING CLK_ADDRESS_NONE
#else
#define ADDRESSING CLK_ADDRESS_CLAMP_TO_EDGE
#endif

__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | ADDRESSING | CLK_FILTER_NEAREST;

__kernel void right_neighbour(__read_only image2d_t picture, __write_only image2d_t shifted) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    float4 right = read_imagef(picture, nearest, (int2)(x + 1, y)); // fault: out-of-bounds
    write_imagef(shifted, (int2)(x, y), right);
}
