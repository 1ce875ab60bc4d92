#include "assay/backends/common/product_rules.hpp"

namespace assay::backends {

void require_weights(const Tensor& weights, const Tensor& input, int output_axis) {
    if (input.is_quantized() && weights.type() == ASSAY_QSYMM8_PER_CHANNEL) {
        require(weights.channel_axis() == output_axis, "the weights' scales must be per output");
        require_scale_per_channel(weights);
    } else {
        require_same_type(weights, input);
    }
}

void require_depth(const Tensor& input, int64_t depth) {
    require(input.is_float() || depth <= 16384,
            "a quantized sum of over 16384 products may overflow 32 bits");
}

void require_bias(const std::optional<Tensor>& bias, const Tensor& input, int64_t outputs) {
    if (bias) {
        require_type(*bias, {input.is_quantized() ? ASSAY_S32 : input.type()});
        require_shape(*bias, {outputs});
    }
}

}  // namespace assay::backends
