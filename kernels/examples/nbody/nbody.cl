// N-body: structs in a buffer, and a struct passed by value.
//
// A float3 takes sixteen bytes, not twelve. The form shows where a struct has such padding.
typedef struct {
    float3 position;
    float3 velocity;
    float mass;
} Body;

typedef struct {
    float dt;
    float softening; // Keeps the pull between close bodies finite.
    int count;
} Physics;

float3 pull(const float3 from, const Body other, const float softening) {
    const float3 offset = other.position - from;
    const float inverse = rsqrt(dot(offset, offset) + softening);
    return offset * (other.mass * inverse * inverse * inverse);
}

__kernel void advance(__global const Body* bodies, __global Body* moved, const Physics physics) {
    Body body = bodies[get_global_id(0)];
    float3 acceleration = 0.0f;
    for (int other = 0; other < physics.count; ++other)
        acceleration += pull(body.position, bodies[other], physics.softening);
    body.velocity += acceleration * physics.dt;
    body.position += body.velocity * physics.dt;
    moved[get_global_id(0)] = body;
}

// What the result is checked against: the textbook formula, summed from the last body.
__kernel void reference(__global const Body* bodies, __global Body* moved, const Physics physics) {
    Body body = bodies[get_global_id(0)];
    float3 change = 0.0f;
    for (int other = physics.count - 1; other >= 0; --other) {
        const float3 offset = bodies[other].position - body.position;
        change += bodies[other].mass * offset / pow(dot(offset, offset) + physics.softening, 1.5f);
    }
    body.velocity += change * physics.dt;
    body.position += body.velocity * physics.dt;
    moved[get_global_id(0)] = body;
}
