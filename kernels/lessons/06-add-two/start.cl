__kernel void add_two(__global int* data, const int n) {
    const int i = get_global_id(0);
    data[i] += 2;
}
