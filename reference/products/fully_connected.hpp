#pragma once

#include "assay/framework/spec/call.hpp"

namespace assay::reference {

/// The sizes of a FullyConnectedLayer that follow from its input and attributes.
struct DenseLayer {
    /// The input's leading sizes, which the output keeps.
    Shape batch;
    int64_t k;
    /// The axis of the weights that counts outputs.
    int32_t n_axis;

    /// Needs no tensor but `input`.
    explicit DenseLayer(const Call& call);

    Shape weights_shape(int64_t n) const { return n_axis == 0 ? Shape{n, k} : Shape{k, n}; }
};

}  // namespace assay::reference
