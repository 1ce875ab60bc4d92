// Shapes for operators that reduce lines.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

/// The columns `input` and `axis`: tiny tensors of ranks 1 to 6 with every kind of axis, in which the lines'
/// lengths and the innermost sizes straddle the vector widths.
Dataset tail_lines();
/// The same columns: lines so long that a parallel kernel splits them into parts.
Dataset long_lines();
/// The same columns: more elements in a line, and more lines, than 16 bits count.
Dataset huge_lines();

/// The column `input`, to be reduced along its last axis: the classes of MobileNetV2 and ResNet-50, and
/// BERT-base's attention scores and hidden states for 128 tokens.
Dataset imagenet_logits();
Dataset bert_base_scores();
Dataset bert_base_states();
/// The columns `input` and `axes`: the global averages of MobileNetV2, in NHWC, and of ResNet-50.
Dataset imagenet_global_averages();

}  // namespace assay::datasets
