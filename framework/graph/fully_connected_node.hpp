#pragma once

#include "assay/framework/graph/graph.hpp"

namespace assay::graph {

/// FullyConnectedLayer as a node that derives its weights' and its output's descriptors from its input's.
/// Whatever gets an input of rank 0, or above 4, throws Refusal.
class FullyConnectedNode {
public:
    struct Options {
        std::string name;
        /// N.
        int64_t outputs = 1;
        Generator weights;
        /// Empty for no bias.
        Generator bias;
        /// The attributes `activation`, `a` and `b`.
        Row activation;
        bool transpose_weights = true;
        /// Default: the input's.
        std::optional<Quantization> weights_quantization;
        std::optional<Quantization> output_quantization;
        bool fast_math = false;
    };

    FullyConnectedNode(Graph& graph, Options options) : graph_(graph), options_(std::move(options)) {}

    /// [N, K] or [K, N].
    TensorDesc weights_desc(const TensorDesc& input) const;
    /// [batch, N].
    TensorDesc output_desc(const TensorDesc& input) const;

    /// Once both are connected, in either order, the layer joins the graph and `output` is set. Each may be
    /// called once.
    void connect_input(const Wire& input);
    void connect_output(std::optional<Wire>& output);

private:
    void forward();

    Graph& graph_;
    Options options_;
    std::optional<Wire> input_;
    std::optional<Wire>* output_ = nullptr;
};

/// Adds such a node behind `input`, and gives its output.
Wire fully_connected(Graph& graph, const Wire& input, FullyConnectedNode::Options options);

}  // namespace assay::graph
