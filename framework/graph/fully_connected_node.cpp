#include "assay/framework/graph/fully_connected_node.hpp"

namespace assay::graph {
namespace {

int64_t batch_of(const Shape& input) {
    require(!input.empty() && input.size() <= 4, "a FullyConnected node takes an input of rank 1 to 4");
    return input.size() % 2 == 0 ? input[0] : 1;
}

TensorDesc like(const TensorDesc& input, Shape shape, const std::optional<Quantization>& given) {
    return {input.type, std::move(shape),
            is_quantized(input.type) ? given.value_or(input.quantization) : Quantization()};
}

}  // namespace

TensorDesc FullyConnectedNode::weights_desc(const TensorDesc& input) const {
    const int64_t k = input.count() / batch_of(input.shape);
    const int64_t n = options_.outputs;
    return like(input, options_.transpose_weights ? Shape{n, k} : Shape{k, n}, options_.weights_quantization);
}

TensorDesc FullyConnectedNode::output_desc(const TensorDesc& input) const {
    return like(input, {batch_of(input.shape), options_.outputs}, options_.output_quantization);
}

void FullyConnectedNode::connect_input(const Wire& input) {
    require(!input_, "the input is connected already");
    batch_of(input.desc.shape);
    input_ = input;
    forward();
}

void FullyConnectedNode::connect_output(std::optional<Wire>& output) {
    require(output_ == nullptr, "the output is connected already");
    output_ = &output;
    forward();
}

void FullyConnectedNode::forward() {
    if (!input_ || output_ == nullptr) {
        return;
    }
    const TensorDesc& input = input_->desc;
    const TensorDesc output = output_desc(input);
    Node node{options_.name, "FullyConnectedLayer", {{"input", *input_}}, options_.activation};
    node.inputs.push_back({"weights", graph_.constant(weights_desc(input), options_.weights)});
    if (options_.bias) {
        const TensorDesc bias{is_quantized(input.type) ? s32 : input.type, {options_.outputs}};
        node.inputs.push_back({"bias", graph_.constant(bias, options_.bias)});
    }
    node.attributes.add("transpose_weights", options_.transpose_weights);
    node.outputs.front().quantization = output.quantization;
    node.fast_math = options_.fast_math;
    *output_ = graph_.add(node).as(output);
}

Wire fully_connected(Graph& graph, const Wire& input, FullyConnectedNode::Options options) {
    std::optional<Wire> output;
    FullyConnectedNode node(graph, std::move(options));
    node.connect_input(input);
    node.connect_output(output);
    return output.value();
}

}  // namespace assay::graph
