// The index runs off an array member and into the member after it.

/* project
[buffers]
body = { shape = [16], fill = { fields = { at = { random = [0, 1] }, mass = 1 } } }
c = { shape = [16] }

[[steps]]
kernel = "distance_squared"
global = [16]
local = [16]
args = { body = "body", c = "c", dims = 3 }
*/

typedef struct {
    float at[3];
    float mass;
} Body;

__kernel void distance_squared(__global const Body *body, __global float *c, int dims) {
    int i = get_global_id(0);
    float sum = 0.0f;
    for (int d = 0; d < dims + FAULTY; d++)
        sum += pown(body[i].at[d], 2); // fault: out-of-bounds
    c[i] = sum;
}
