// Activation functions, in the columns `activation`, `a` and `b`.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

/// Every function, with parameters that show if one is ignored or the two are swapped.
Dataset all_activations();

/// No activation, relu, relu6, and a clamp from `lower` to 8.
Dataset fused_clamps(int lower);

}  // namespace assay::datasets
