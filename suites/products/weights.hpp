// What the fixtures and lists of the operators with weights and a bias have in common.
#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay::suites {

/// Adds weights for sums of `depth` products, with a scale for each index along `output_axis` if the column
/// `per_channel` is set. Then adds a bias of `outputs` values if the column `bias` is.
void add_weights_and_bias(const Row& row, CallBuilder& call, const std::string& role, const Shape& shape,
                          int32_t output_axis, int64_t depth, int64_t outputs);

/// No activation, and clamps that sums of about 1 reach on both sides.
Dataset clamps_of_sums();

}  // namespace assay::suites
