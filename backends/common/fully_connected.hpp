#pragma once

#include "assay/backends/common/activation.hpp"

namespace assay::backends {

/// output[m, n] = activation(input[m, k] x weights + bias[n])
struct FullyConnected {
    static constexpr const char* name = "FullyConnectedLayer";

    Tensor input;
    Tensor weights;
    std::optional<Tensor> bias;
    Tensor output;
    Activation activation;
    /// Axes of the input before this one count rows; the others make up k.
    int first_k_axis = 0;
    /// The axis of the weights that counts outputs: 0 for [n, k], 1 for [k, n].
    int weights_n_axis = 0;
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;

    static FullyConnected read(const Call& call);
};

}  // namespace assay::backends
