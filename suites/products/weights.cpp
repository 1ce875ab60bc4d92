#include "assay/suites/products/weights.hpp"

namespace assay::suites {

void add_weights_and_bias(const Row& row, CallBuilder& call, const std::string& role, const Shape& shape,
                          int32_t output_axis, int64_t depth, int64_t outputs) {
    call.input(role, shape,
               {.type = row["per_channel"].flag() ? qsymm8_per_channel : call.type(),
                // Sums of about 1, where the activations' limits are.
                .magnitude = 0.5 / std::sqrt(static_cast<double>(depth)),
                .channel_axis = output_axis});
    if (row["bias"].flag()) {
        call.input("bias", {outputs}, {.type = is_quantized(call.type()) ? s32 : call.type()});
    }
}

Dataset clamps_of_sums() {
    return rows(
        {"", "activation=relu", "activation=bounded_relu:a=0.5", "activation=lu_bounded_relu:a=0.75:b=0.25"});
}

}  // namespace assay::suites
