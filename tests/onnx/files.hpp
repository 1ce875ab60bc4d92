// ONNX files, from protobuf's text format.
#pragma once

#include "assay/tests/cli/program.hpp"

namespace assay::test {

std::string model_bytes(const std::string& graph, int opset = 13);
std::string tensor_bytes(const std::string& text);

/// `field` is input, output or value_info. A size that is no number is a symbol.
std::string declared(const std::string& field, const std::string& name, const Words& sizes);
/// Named after its output.
std::string node(const std::string& op, const Words& inputs, const std::string& output,
                 const std::string& rest = "");

}  // namespace assay::test
