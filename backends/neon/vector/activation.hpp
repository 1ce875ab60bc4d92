#pragma once

#include "assay/backends/common/activation.hpp"

namespace assay::neon {

using backends::Activation;

/// Applies the function in place, to `count` values rounded up to a multiple of 4.
void activate(const Activation& activation, float* values, int64_t count);

}  // namespace assay::neon
