// Rules that the operators which sum products have in common. Each throws Refusal.
#pragma once

#include "assay/framework/spec/specification.hpp"

namespace assay::reference {

/// `weights` has this type. A quantized one may instead have a scale for each index along `output_axis`.
void require_weights(const Operand& weights, DataType type, int32_t output_axis);
/// A quantized sum of `depth` products must fit 32 bits, with room for a bias.
void require_depth(const Operand& input, int64_t depth);
/// If the call has a `bias`, it has one value for each output, in the type that goes with the first input.
void require_bias(const Call& call, int64_t outputs);

}  // namespace assay::reference
