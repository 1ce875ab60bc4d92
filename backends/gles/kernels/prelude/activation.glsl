// The function that Kernel::activation chose. Each overflows only where its result does.
#include "prelude/math.glsl"

// x / (1 + exp(-t))
vec4 times_logistic(vec4 x, vec4 t) {
    // Far to the left exp(t) underflows before the product does, so it is applied as two equal factors.
    bvec4 far_left = below(t, -80.0);
    vec4 e = decay(mix(-abs(t), 0.5 * t, far_left));
    return mix(x, x * e, far_left) * mix(vec4(1.0), e, below(t, 0.0)) / (1.0 + e);
}

// Works from the normal distribution's tail, since 1 + erf would cancel for a negative x.
vec4 gelu(vec4 x) {
    vec4 size = min(abs(x), 14.8);
    vec4 tail = 0.5 * scaled_erfc(0.707106781 * size);
    vec4 density = decay(-0.5 * size * size);
    return mix(x * (1.0 - tail * density), -size * tail * density, below(x, 0.0));
}

vec4 gelu_tanh(vec4 x) {
    vec4 r = clamp(x, -20.0, 20.0);
    return times_logistic(max(x, -20.0), r * (1.59576912 + 0.0713548163 * r * r));
}

vec4 activate(vec4 x) {
    float a = activation_a;
    float b = activation_b;
    switch (activation_kind) {
        case CLAMP: return mix(mix(x, vec4(a), greaterThan(x, vec4(a))), vec4(b), below(x, b));
        case LEAKY_RELU: return mix(x, a * x, below(x, 0.0));
        case SOFT_RELU: return max(x, 0.0) + log1p_unit(decay(-abs(x)));
        case ELU: return mix(x, a * expm1_left(min(x, 0.0)), below(x, 0.0));
        case LOGISTIC: return times_logistic(vec4(1.0), x);
        case TANH: return a * accurate_tanh(b * x);
        case HARD_SWISH: return x * min(max(x + 3.0, 0.0) * (1.0 / 6.0), 1.0);
        case SWISH: return times_logistic(x, a * x);
        case GELU: return gelu(x);
        case GELU_TANH: return gelu_tanh(x);
        case ABS: return abs(x);
        case SQUARE: return x * x;
        case SQRT: return sqrt(x);
        case LINEAR: return a * x + b;
    }
    return uintBitsToFloat(uvec4(0x7fc00000u));
}
