#include "assay/reference/products/product_rules.hpp"

namespace assay::reference {

void require_weights(const Operand& weights, DataType type, int32_t output_axis) {
    require_type(weights, {type, is_quantized(type) ? qsymm8_per_channel : type});
    require(weights.type != qsymm8_per_channel || weights.quantization.channel_axis == output_axis,
            "the weights' scales must be per output");
}

void require_depth(const Operand& input, int64_t depth) {
    require(!is_quantized(input.type) || depth <= 16384, "a quantized sum may have at most 16384 products");
}

void require_bias(const Call& call, int64_t outputs) {
    if (const Operand* bias = call.find("bias")) {
        const DataType type = call.operands.front().type;
        require_type(*bias, {is_quantized(type) ? s32 : type});
        require_shape(*bias, {outputs});
    }
}

}  // namespace assay::reference
