#include "assay/tests/onnx/files.hpp"

#include <google/protobuf/text_format.h>
#include <onnx/onnx_pb.h>

#include "assay/framework/core/text.hpp"

namespace assay::test {
namespace {

template <class Message>
std::string bytes_of(const std::string& text) {
    Message message;
    if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
        throw std::logic_error("not in the text format: " + text);
    }
    return message.SerializeAsString();
}

}  // namespace

std::string model_bytes(const std::string& graph, int opset) {
    return bytes_of<onnx::ModelProto>("ir_version: 8 opset_import { version: " + std::to_string(opset) +
                                      " } graph { " + graph + " }");
}

std::string tensor_bytes(const std::string& text) {
    return bytes_of<onnx::TensorProto>(text);
}

std::string declared(const std::string& field, const std::string& name, const Words& sizes) {
    std::string text = field + " { name: '" + name + "' type { tensor_type { elem_type: 1 shape { ";
    for (const std::string& size : sizes) {
        text +=
            parse_integer(size) ? "dim { dim_value: " + size + " } " : "dim { dim_param: '" + size + "' } ";
    }
    return text + "} } } } ";
}

std::string node(const std::string& op, const Words& inputs, const std::string& output,
                 const std::string& rest) {
    return "node { op_type: '" + op + "' name: '" + output + "' input: ['" + join(inputs, "', '") +
           "'] output: '" + output + "' " + rest + " } ";
}

}  // namespace assay::test
