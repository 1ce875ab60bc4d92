#pragma once

#include "assay/backends/neon/vector/activation.hpp"
#include "assay/backends/neon/vector/encoding.hpp"

namespace assay::neon {

/// Turns the sums of a product into outputs: adds the bias, requantizes, activates and stores.
/// A channel is a column of the product. An S32 output is the sum and its bias, and takes no activation.
class OutputStage {
public:
    using Tensor = plugin::Tensor;

    OutputStage(const Tensor& input, const Tensor& weights, const std::optional<Tensor>& bias,
                const Tensor& output, const Activation& activation, int64_t channels);

    /// Reads the bias. Call it in each run, before `write`.
    void prepare();
    /// Finishes what a Product::Sink received, and stores it in `count` elements that lie `stride` apart.
    /// Like a sink, it may change the lanes up to the next multiple of tile_columns.
    void write(float* sums, int64_t channel, int64_t count, void* elements, int64_t stride) const;

private:
    std::optional<Tensor> bias_;
    Activation activation_;
    Encoding encoding_;
    std::vector<float> bias_lanes_;
    /// Steps of the output in a unit of the sum, for each channel. Empty for floats.
    std::vector<float> multipliers_;
    /// The activation of a quantized output, as a range of those steps.
    float lowest_ = 0;
    float highest_ = 0;
};

}  // namespace assay::neon
