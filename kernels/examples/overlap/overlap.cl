// Copy and compute at once: two queues.
//
// The data comes in two halves. While one queue works on the first, the other uploads the second.
// The timeline shows how far they overlap: that is up to the driver, and a CPU needs a free core.
__kernel void relax(__global float* values, const int rounds) {
    const int i = get_global_id(0);
    const float target = values[i];

    // Newton's method for the square root.
    float root = 1.0f;
    for (int round = 0; round < rounds; ++round)
        root = 0.5f * (root + target / root);
    values[i] = root;
}
