// The function that Kernel::activation chose. Each keeps NaN, and overflows only where its result does.

#define ACTIVATE(x) activate(x, activation_kind, activation_a, activation_b)

// x / (1 + exp(-t))
INLINE float4 times_logistic(float4 x, float4 t) {
    // Far to the left exp(t) underflows before the product does, so it is applied as two equal factors.
    const int4 far_left = t < -80.0f;
    const float4 e = exp(far_left ? 0.5f * t : -fabs(t));
    return (far_left ? x * e : x) * (t < 0.0f ? e : (float4)1.0f) / (1.0f + e);
}

INLINE float4 activate(float4 x, int kind, float a, float b) {
    switch (kind) {
        case CLAMP: return x < b ? (float4)b : x > a ? (float4)a : x;
        case LEAKY_RELU: return x < 0.0f ? a * x : x;
        case SOFT_RELU: return fmax(x, 0.0f) + log1p(exp(-fabs(x)));
        case ELU: return x < 0.0f ? a * expm1(x) : x;
        case LOGISTIC: return times_logistic((float4)1.0f, x);
        case TANH: return a * tanh(b * x);
        case HARD_SWISH: return x * fmin(fmax(x + 3.0f, 0.0f) * (1.0f / 6.0f), 1.0f);
        case SWISH: return times_logistic(x, a * x);
        // 1 + erf would cancel for a negative x, and so would 1 + tanh.
        case GELU: return x * (0.5f * erfc(-M_SQRT1_2_F * x));
        case GELU_TANH: return times_logistic(x, x * (1.59576912f + 0.0713548163f * x * x));
        case ABS: return fabs(x);
        case SQUARE: return x * x;
        case SQRT: return sqrt(x);
        case LINEAR: return a * x + b;
        default: return (float4)NAN;
    }
}
