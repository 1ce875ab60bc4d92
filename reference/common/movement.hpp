// For operators that only move elements, and are compared bit for bit.
#pragma once

#include "assay/framework/spec/evaluation.hpp"
#include "assay/framework/spec/fill.hpp"

namespace assay::reference {

/// Ordinary values, and random bits: a copy must keep every NaN and subnormal, whatever the profile.
std::vector<Fill> movement_fills(const Call& call, const Profile& profile);

/// An output whose element `index` is the element source(index) of `input`.
Expected gathered(const Tensor& input, const TensorDesc& output,
                  const std::function<int64_t(int64_t)>& source);

}  // namespace assay::reference
