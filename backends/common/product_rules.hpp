// Checks for the operators that sum products. Each throws plugin::Invalid.
#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// `weights` has the type of `input`, or, if that is quantized, a scale for each index along `output_axis`.
void require_weights(const Tensor& weights, const Tensor& input, int output_axis);
void require_depth(const Tensor& input, int64_t depth);
/// One value for each output, if there is a bias.
void require_bias(const std::optional<Tensor>& bias, const Tensor& input, int64_t outputs);

}  // namespace assay::backends
