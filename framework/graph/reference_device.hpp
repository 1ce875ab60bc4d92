// The references as an implementation, for where their results go on to another layer.
#pragma once

#include "assay/framework/device/device.hpp"
#include "assay/framework/numeric/tensor.hpp"

namespace assay::graph {

/// The true outputs, rounded to nearest.
std::vector<Tensor> reference_outputs(const Call& call, std::span<const Tensor> inputs);

/// The backend "Reference", which computes these in this process.
Backend reference_backend();

}  // namespace assay::graph
