// The products of real networks, at a batch of 1 and, for BERT, 128 tokens.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

/// In the columns `image`, `filters`, `kernel`, `strides` and `pads`.
Dataset mobilenet_v2_convolutions();
Dataset mobilenet_v2_depthwise_convolutions();
Dataset resnet50_convolutions();

/// In the columns `m`, `n` and `k`.
Dataset bert_base_projections();
Dataset image_classifiers();

/// Queries times keys, and weights times values, in the columns `input1`, `input2` and `transpose2`.
Dataset bert_base_attention_products();

}  // namespace assay::datasets
