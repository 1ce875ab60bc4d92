// What the graph suites are made of: tensors whose values stay near 1 from layer to layer, as in a trained
// network.
#pragma once

#include "assay/framework/graph/fully_connected_node.hpp"

namespace assay::suites {

/// The real values that a quantized tensor can hold. Floats ignore it.
struct Reach {
    double lowest = -4;
    double highest = 4;
};

/// Adds to a graph in one type.
class Network {
public:
    Network(graph::Graph& graph, DataType type) : graph_(graph), type_(type) {}

    /// From -1 to 1.
    graph::Wire input(const Shape& shape);
    /// For sums of `k` products.
    graph::Wire weights(const Shape& shape, int64_t k);
    /// For sums of products of `input` and `weights`.
    graph::Wire bias(int64_t n, const graph::Wire& input, const graph::Wire& weights);
    graph::Wire constant(const Shape& shape, double lowest, double highest);

    graph::Wire add(graph::Node node, Reach output = {});
    /// `options` need no weights, bias or quantizations.
    graph::Wire dense(const graph::Wire& input, graph::FullyConnectedNode::Options options,
                      Reach output = {});

private:
    Quantization quantization(Reach reach) const;
    Generator bias_data(const TensorDesc& input, const TensorDesc& weights) const;

    graph::Graph& graph_;
    DataType type_;
};

}  // namespace assay::suites
