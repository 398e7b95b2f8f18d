struct Light {
    float2 place;
    float power;
};

__constant__ float weights[2] = {0.25f, 0.75f};

__device__ float fall(const Light* light, float x) {
    return light->power * rsqrtf(1 + powf(x - light->place.x, 2));
}

__global__ void shade(const float* x, float4* colors) {
    const int i = blockDim.x * blockIdx.x + threadIdx.x;
    Light light;
    light.place = make_float2(0.5f, 0);
    light.power = float(2);
    colors[i] = make_float4(fall(&light, x[i]), max(x[i], weights[1]), __saturatef(4 * x[i] - 1),
                            sqrtf(i) + static_cast<float>(abs(i - 9) - 20));
}
