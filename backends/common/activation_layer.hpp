#pragma once

#include "assay/backends/common/activation.hpp"

namespace assay::backends {

/// output = activation(input)
struct ActivationLayer {
    static constexpr const char* name = "ActivationLayer";

    Tensor input;
    Tensor output;
    Activation activation;

    static ActivationLayer read(const Call& call);
};

}  // namespace assay::backends
