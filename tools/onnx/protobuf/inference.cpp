#include <onnx/defs/schema.h>
#include <onnx/shape_inference/implementation.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "assay/tools/onnx/protobuf/messages.hpp"

namespace assay::formats::onnx {
namespace {

constexpr unsigned seconds_allowed = 10;

void add_values(::onnx::GraphProto& graph, const std::string& name, const Data& data) {
    ::onnx::TensorProto& proto = *graph.add_initializer();
    proto.set_name(name);
    proto.set_data_type(static_cast<int32_t>(data.element));
    proto.mutable_dims()->Add(data.tensor->shape().begin(), data.tensor->shape().end());
    if (data.element != Element::int64) {
        proto.set_raw_data(data.tensor->bytes().data(), data.tensor->bytes().size());
        return;
    }
    for (const double value : data.tensor->stored()) {
        proto.add_int64_data(static_cast<int64_t>(value));
    }
}

void add_input(::onnx::GraphProto& graph, const std::string& name, const Data& data) {
    ::onnx::ValueInfoProto& input = *graph.add_input();
    input.set_name(name);
    auto& type = *input.mutable_type()->mutable_tensor_type();
    type.set_elem_type(static_cast<int32_t>(data.element));
    if (data.shape) {
        auto& shape = *type.mutable_shape();
        for (const int64_t size : *data.shape) {
            shape.add_dim()->set_dim_value(size);
        }
    }
    if (data.tensor && data.tensor->count() <= most_values_inferred_from) {
        add_values(graph, name, data);
    }
}

::onnx::ModelProto model_of(const Node& node, int64_t opset, const std::vector<Data>& inputs) {
    ::onnx::ModelProto model;
    model.set_ir_version(::onnx::IR_VERSION);
    model.add_opset_import()->set_version(opset);
    model.mutable_graph()->add_node()->ParseFromString(node.serialized);
    for (size_t i = 0; i < inputs.size(); ++i) {
        if (!node.inputs[i].empty()) {
            add_input(*model.mutable_graph(), node.inputs[i], inputs[i]);
        }
    }
    return model;
}

[[noreturn]] void infer_and_exit(::onnx::ModelProto& model, int output) {
    alarm(seconds_allowed);
    try {
        // For a later opset the library takes its newest schema, whose rule would overlook what is new.
        const ::onnx::NodeProto& node = model.graph().node(0);
        const auto opset = static_cast<int>(std::clamp<int64_t>(model.opset_import(0).version(), 0, INT_MAX));
        const ::onnx::OpSchema* schema = ::onnx::OpSchemaRegistry::Schema(node.op_type(), opset);
        if (schema == nullptr) {
            _exit(1);
        }
        schema->Verify(node);
        ::onnx::shape_inference::InferShapes(model);
        _exit(model.graph().SerializeToFileDescriptor(output) ? 0 : 1);
    } catch (const std::exception&) {
        _exit(1);
    }
}

}  // namespace

// The rules trust their node, and the nodes that come here are often those that we refused: a stride of 0
// divides by zero. So they run in a process of their own.
std::vector<Declaration> infer_outputs(const Node& node, int64_t opset, const std::vector<Data>& inputs) {
    std::array<int, 2> ends{};
    if (::onnx::OpSchemaRegistry::Schema(node.op) == nullptr || pipe(ends.data()) != 0) {
        return {};
    }
    ::onnx::ModelProto model = model_of(node, opset, inputs);
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        infer_and_exit(model, ends[1]);
    }
    close(ends[1]);
    ::onnx::GraphProto inferred;
    const bool is_whole = inferred.ParseFromFileDescriptor(ends[0]);
    close(ends[0]);
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    std::vector<Declaration> outputs;
    if (is_whole) {
        std::ranges::transform(inferred.value_info(), std::back_inserter(outputs), declaration_of);
    }
    return outputs;
}

}  // namespace assay::formats::onnx
