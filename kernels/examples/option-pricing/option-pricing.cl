// Option pricing: the Black-Scholes formula, with an enum argument and mapped buffers.
//
// The same kernel prices calls and puts. A put must cost what the call does, plus the discounted
// strike, less the spot price; that is how the puts are checked.
typedef enum { CALL, PUT } Right;

float normal_below(const float x) {
    return 0.5f * erfc(-x * M_SQRT1_2_F);
}

__kernel void price(__global const float* spot, __global const float* strike,
                    __global const float* years, __global float* value, const Right right,
                    const float rate, const float volatility) {
    const int i = get_global_id(0);
    const float spread = volatility * sqrt(years[i]);
    const float d1 = (log(spot[i] / strike[i]) + rate * years[i]) / spread + 0.5f * spread;
    const float discounted = strike[i] * exp(-rate * years[i]);
    const float side = right == CALL ? 1.0f : -1.0f;
    value[i] = side * (spot[i] * normal_below(side * d1) -
                       discounted * normal_below(side * (d1 - spread)));
}

__kernel void subtract(__global const float* puts, __global const float* calls,
                       __global float* difference) {
    const int i = get_global_id(0);
    difference[i] = puts[i] - calls[i];
}
