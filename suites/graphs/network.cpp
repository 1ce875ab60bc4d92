#include "assay/suites/graphs/network.hpp"

namespace assay::suites {
namespace {

using graph::Wire;

/// Weights up to this size give a sum a little more variance than each of its k inputs has.
double weight_limit(int64_t k) {
    return 2 / std::sqrt(static_cast<double>(k));
}

/// Not symmetric, so that the zero point is not the middle of the type.
Reach weight_reach(int64_t k) {
    return {-weight_limit(k), 1.05 * weight_limit(k)};
}

}  // namespace

Quantization Network::quantization(Reach reach) const {
    if (!is_quantized(type_)) {
        return {};
    }
    const double scale = (reach.highest - reach.lowest) / 255;
    return {{static_cast<float>(scale)},
            static_cast<int32_t>(info(type_).lowest + std::round(-reach.lowest / scale))};
}

Generator Network::bias_data(const TensorDesc& input, const TensorDesc& weights) const {
    const double limit = 0.5 / (input.scale_at(0) * weights.scale_at(0));
    return is_quantized(type_) ? generate::uniform(-std::round(limit), std::round(limit))
                               : generate::spread(limit);
}

Wire Network::input(const Shape& shape) {
    return graph_.input({type_, shape, quantization({-1, 1.1})}, generate::spread(1));
}

Wire Network::weights(const Shape& shape, int64_t k) {
    return graph_.constant({type_, shape, quantization(weight_reach(k))}, generate::spread(weight_limit(k)));
}

Wire Network::bias(int64_t n, const Wire& input, const Wire& weights) {
    return graph_.constant({is_quantized(type_) ? s32 : type_, {n}}, bias_data(input.desc, weights.desc));
}

Wire Network::constant(const Shape& shape, double lowest, double highest) {
    return graph_.constant({type_, shape}, generate::uniform(lowest, highest));
}

Wire Network::add(graph::Node node, Reach output) {
    node.outputs.front().quantization = quantization(output);
    return graph_.add(node);
}

Wire Network::dense(const Wire& input, graph::FullyConnectedNode::Options options, Reach output) {
    const int64_t k =
        graph::FullyConnectedNode(graph_, options).weights_desc(input.desc).count() / options.outputs;
    options.weights = generate::spread(weight_limit(k));
    options.weights_quantization = quantization(weight_reach(k));
    options.bias = bias_data(input.desc, {type_, {}, *options.weights_quantization});
    options.output_quantization = quantization(output);
    return graph::fully_connected(graph_, input, std::move(options));
}

}  // namespace assay::suites
