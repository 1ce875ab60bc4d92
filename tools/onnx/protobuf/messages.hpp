#pragma once

#include <onnx/onnx_pb.h>

#include "assay/tools/onnx/model.hpp"

namespace assay::formats::onnx {

inline Declaration declaration_of(const ::onnx::ValueInfoProto& info) {
    const auto& tensor = info.type().tensor_type();
    Declaration made{info.name(), static_cast<Element>(tensor.elem_type())};
    if (tensor.has_shape()) {
        made.sizes.emplace();
        for (const auto& size : tensor.shape().dim()) {
            made.sizes->push_back({size.has_dim_value() ? size.dim_value() : -1, size.dim_param()});
        }
    }
    return made;
}

}  // namespace assay::formats::onnx
