// The layers of real networks that move data or work element by element, in each operator's columns.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

/// BERT-base splitting its heads and turning its keys, and the image of MobileNetV2 and ResNet-50 going to
/// NHWC.
Dataset network_permutes();
/// BERT-base splitting and joining its heads, and the pooled features of MobileNetV2 and ResNet-50.
Dataset network_reshapes();
/// Before strided convolutions of MobileNetV2 and ResNet-50.
Dataset network_pads();
/// BERT-base cutting its queries from a fused projection, and its position embeddings to length.
Dataset network_slices();
/// BERT-base's position and segment embeddings, and its first token.
Dataset network_gathers();
/// The steps of BERT-base's LayerNorm and scores, as exporters spell them out.
Dataset network_binaries();

}  // namespace assay::datasets
