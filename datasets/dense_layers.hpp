// Shapes of fully connected layers, in the columns `input` and `n`.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

Dataset small_dense_layers();
Dataset large_dense_layers();

}  // namespace assay::datasets
