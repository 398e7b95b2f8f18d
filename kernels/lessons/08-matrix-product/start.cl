// C = A B. A has m rows and k columns, and B has k rows and n columns.
__kernel void product(__global const float* a, __global const float* b,
                      __global float* c, const int m, const int n,
                      const int k) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    // Compute one element of c.
}
