#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// The attributes `activation`, `a` and `b`.
struct Activation {
    enum Kind {
        none,
        identity,
        relu,
        bounded_relu,
        lu_bounded_relu,
        leaky_relu,
        soft_relu,
        elu,
        logistic,
        tanh,
        hard_swish,
        swish,
        gelu,
        gelu_tanh,
        abs,
        square,
        sqrt,
        linear
    };

    Kind kind = none;
    float a = 1;
    float b = 1;

    static Activation read(const Call& call);
    /// Also requires that only a clamp is fused into an operator whose `output` is quantized.
    static Activation read_fused(const Call& call, const Tensor& output);

    /// Whether the function is min(upper, max(lower, x)). An open side is infinite.
    bool is_clamp() const { return kind <= lu_bounded_relu; }
    float lower() const;
    float upper() const;
};

/// The stored values between which an 8-bit result lies after a fused clamp and saturation.
struct StoredRange {
    int32_t lowest;
    int32_t highest;
};
StoredRange stored_range(const Tensor& output, const Activation& clamp = {});

}  // namespace assay::backends
