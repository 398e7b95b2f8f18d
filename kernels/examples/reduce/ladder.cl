// The reduction, rung by rung. It does one addition for each element, so at best it is as fast as
// memory. Whatever else a work-item does must be shared among many elements.

// Adds up one number from each work-item, and leaves the sum in the group's element of `partial`.
void add_up(float number, __local float* scratch, __global float* partial) {
    const int own = get_local_id(0);
    scratch[own] = number;
    for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < active)
            scratch[own] += scratch[own + active];
    }
    if (own == 0)
        partial[get_group_id(0)] = scratch[0];
}

// Neighbouring work-items take neighbouring elements in every round.
float own_elements(__global const float* input, int n) {
    const long first = get_group_id(0) * get_local_size(0) * EACH + get_local_id(0);
    float sum = 0.0f;
    for (int round = 0; round < EACH; ++round) {
        const long i = first + round * get_local_size(0);
        sum += i < n ? input[i] : 0.0f;
    }
    return sum;
}

// Rung 1. A work-item adds EACH elements by itself, before the first barrier.
__kernel void many_each(__global const float* input, __global float* partial,
                        __local float* scratch, const int n) {
    add_up(own_elements(input, n), scratch, partial);
}

// Rung 2. It loads four at a time, and only the last group tests its indices.
__kernel void vectors(__global const float* input, __global float* partial, __local float* scratch,
                      const int n) {
    const long share = get_local_size(0) * EACH;
    float4 sums = 0.0f;
    if ((get_group_id(0) + 1) * share <= n) {
        __global const float4* own =
            (__global const float4*)(input + get_group_id(0) * share) + get_local_id(0);
#pragma unroll
        for (int round = 0; round < EACH / 4; ++round)
            sums += own[round * get_local_size(0)];
    } else {
        sums.x = own_elements(input, n);
    }
    add_up(sums.x + sums.y + sums.z + sums.w, scratch, partial);
}
