// The outputs of a node that assay cannot compute, for the sake of the layers after it.
#pragma once

#include "assay/tools/onnx/model.hpp"

namespace assay::formats::onnx {

/// The type and shape of each output that is certain to have them, by name. `inputs` has values only where
/// they are those that the model has in use. Forks, so no other thread may be running.
std::map<std::string, Data> certain_outputs(const Node& node, int64_t opset, const std::vector<Data>& inputs);

}  // namespace assay::formats::onnx
