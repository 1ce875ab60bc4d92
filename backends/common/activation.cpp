#include "assay/backends/common/activation.hpp"

#include <cmath>
#include <limits>

namespace assay::backends {

Activation Activation::read(const Call& call) {
    const auto kind = choose<Kind>(
        call, "activation",
        {"none", "identity", "relu", "bounded_relu", "lu_bounded_relu", "leaky_relu", "soft_relu", "elu",
         "logistic", "tanh", "hard_swish", "swish", "gelu", "gelu_tanh", "abs", "square", "sqrt", "linear"});
    const Activation activation{kind, call.real("a"), call.real("b")};
    require(activation.lower() <= activation.upper(), "the activation's lower limit is above its upper one");
    return activation;
}

Activation Activation::read_fused(const Call& call, const Tensor& output) {
    const Activation activation = read(call);
    require(output.is_float() || activation.is_clamp(),
            "only a clamp can be fused into a quantized operator");
    return activation;
}

float Activation::lower() const {
    if (kind == relu || kind == bounded_relu) {
        return 0;
    }
    return kind == lu_bounded_relu ? b : -std::numeric_limits<float>::infinity();
}

float Activation::upper() const {
    return kind == bounded_relu || kind == lu_bounded_relu ? a : std::numeric_limits<float>::infinity();
}

StoredRange stored_range(const Tensor& output, const Activation& clamp) {
    const double lowest = output.type() == ASSAY_QASYMM8 ? 0 : -128;
    const auto stored = [&](double limit) {
        const double steps = std::round(limit / static_cast<double>(output.scale())) + output.zero_point();
        return static_cast<int32_t>(std::clamp(steps, lowest, lowest + 255));
    };
    return {stored(clamp.lower()), stored(clamp.upper())};
}

}  // namespace assay::backends
