// The pooling and attention layers of real networks, for a batch of one.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

/// Rows of PoolingLayer, for images of 224 x 224.
Dataset resnet50_pooling();
Dataset mobilenet_v2_pooling();
/// A row of Attention, for 128 tokens with a padding mask.
Dataset bert_base_attention();

}  // namespace assay::datasets
