#include "assay/backends/neon/vector/activation.hpp"

#include "assay/backends/neon/vector/math.hpp"

namespace assay::neon {
namespace {

/// x / (1 + exp(-t)). The exponential magnifies an error in t by |t|, hence its extra precision.
F32 times_logistic(F32 x, math::Extended t) {
    const uint32x4_t negative = vcltzq_f32(t.high);
    const math::Exponential small({-vabsq_f32(t.high), vbslq_f32(negative, t.low, -t.low)});
    return vbslq_f32(negative, small.times(x), x) / (small.value() + 1.0F);
}

/// Uses erfc, because 1 + erf cancels for negative x.
F32 gelu(F32 x) {
    const F32 half = x * 0.5F;
    const F32 z = vabsq_f32(x) * (std::numbers::sqrt2_v<float> / 2);
    const F32 tail = math::Exponential(math::exact_product(-half, x)).times(half * math::scaled_erfc(z));
    // At plus infinity the tail is infinity times zero.
    const F32 positive = vbslq_f32(vcgtq_f32(x, splat(10)), x, x - tail);
    return vbslq_f32(vclezq_f32(x), tail, positive);
}

/// Uses (1 + tanh u) / 2 = 1 / (1 + exp(-2u)), which does not cancel.
F32 gelu_tanh(F32 x) {
    constexpr double gain = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    const auto twice_u = [](float64x2_t v) { return v * (gain + gain * 0.044715 * (v * v)); };
    const float64x2_t first = twice_u(vcvt_f64_f32(vget_low_f32(x)));
    const float64x2_t second = twice_u(vcvt_high_f64_f32(x));
    const F32 high = vcvt_high_f32_f64(vcvt_f32_f64(first), second);
    const F32 low = vcvt_high_f32_f64(vcvt_f32_f64(first - vcvt_f64_f32(vget_low_f32(high))),
                                      second - vcvt_high_f64_f32(high));
    return times_logistic(x, {high, low});
}

F32 soft_relu(F32 x) {
    return vmaxq_f32(x, splat(0)) + math::log1p(math::exp(-vabsq_f32(x)));
}

/// x + 3 is exact near -3, where x / 6 + 1/2 would cancel.
F32 hard_swish(F32 x) {
    return x * (math::clamp(x + 3.0F, 0, 6) * (1.0F / 6));
}

}  // namespace

void activate(const Activation& activation, float* values, int64_t count) {
    const auto each = [=](auto function) {
        for (int64_t i = 0; i < count; i += 4) {
            vst1q_f32(values + i, function(vld1q_f32(values + i)));
        }
    };
    const F32 a = splat(activation.a);
    const F32 b = splat(activation.b);
    switch (activation.kind) {
        case Activation::none:
        case Activation::identity: return;
        case Activation::relu:
        case Activation::bounded_relu:
        case Activation::lu_bounded_relu:
            return each([lower = activation.lower(), upper = activation.upper()](F32 x) {
                return math::clamp(x, lower, upper);
            });
        case Activation::leaky_relu: return each([=](F32 x) { return vbslq_f32(vcltzq_f32(x), a * x, x); });
        case Activation::soft_relu: return each([](F32 x) { return soft_relu(x); });
        case Activation::elu:
            return each([=](F32 x) { return vbslq_f32(vcltzq_f32(x), a * math::expm1(x), x); });
        case Activation::logistic: return each([](F32 x) { return math::logistic(x); });
        case Activation::tanh: return each([=](F32 x) { return a * math::tanh(b * x); });
        case Activation::hard_swish: return each([](F32 x) { return hard_swish(x); });
        case Activation::swish:
            return each([=](F32 x) { return times_logistic(x, math::exact_product(a, x)); });
        case Activation::gelu: return each([](F32 x) { return gelu(x); });
        case Activation::gelu_tanh: return each([](F32 x) { return gelu_tanh(x); });
        case Activation::abs: return each([](F32 x) { return vabsq_f32(x); });
        case Activation::square: return each([](F32 x) { return x * x; });
        case Activation::sqrt: return each([](F32 x) { return vsqrtq_f32(x); });
        case Activation::linear: return each([=](F32 x) { return fused(a, x, b); });
    }
}

}  // namespace assay::neon
