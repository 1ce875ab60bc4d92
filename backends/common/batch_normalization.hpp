#pragma once

#include "assay/backends/common/activation.hpp"

namespace assay::backends {

/// output = activation(gamma (input - mean) / sqrt(variance + epsilon) + beta)
struct BatchNormalization {
    static constexpr const char* name = "BatchNormalizationLayer";

    Tensor input;
    Tensor mean;
    Tensor variance;
    std::optional<Tensor> gamma;
    std::optional<Tensor> beta;
    Tensor output;
    Activation activation;
    float epsilon = 0;
    /// The axis of the input along which the four vectors lie: 1 or 3.
    int channel_axis = 0;

    static BatchNormalization read(const Call& call);
};

}  // namespace assay::backends
