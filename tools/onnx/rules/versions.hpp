// Which operators and attributes each version of ONNX's operator set has.
#pragma once

#include "assay/tools/onnx/model.hpp"

namespace assay::formats::onnx {

/// The rules have been read against every opset up to this one, that of ONNX 1.24. A later one may give a
/// node another meaning.
inline constexpr int64_t newest_opset = 29;

/// Throws Refusal unless the opset is known, and has the node's operator and those of its attributes that a
/// rule reads.
void require_in_opset(const Node& node, int64_t opset);

}  // namespace assay::formats::onnx
