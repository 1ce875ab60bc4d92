#include "assay/backends/common/fully_connected.hpp"

namespace assay::backends {
namespace {

void check_types(const FullyConnected& plan) {
    require_type(plan.input, {ASSAY_F32, ASSAY_F16, ASSAY_QASYMM8, ASSAY_QASYMM8_SIGNED});
    require_same_type(plan.output, plan.input);
    if (plan.input.is_quantized() && plan.weights.type() == ASSAY_QSYMM8_PER_CHANNEL) {
        require(plan.weights.channel_axis() == plan.weights_n_axis, "the weights' scales must be per output");
        require_scale_per_channel(plan.weights);
    } else {
        require_same_type(plan.weights, plan.input);
    }
    if (plan.bias) {
        require_type(*plan.bias, {plan.input.is_quantized() ? ASSAY_S32 : plan.input.type()});
    }
}

}  // namespace

FullyConnected FullyConnected::read(const Call& call) {
    const Tensor input = call.tensor("input");
    const Tensor output = call.tensor("output");
    FullyConnected plan{input, call.tensor("weights"), call.optional_tensor("bias"), output,
                        Activation::read_fused(call, output)};
    const bool transposes = call.flag("transpose_weights");
    const bool reshaped = call.flag("weights_reshaped");
    plan.weights_n_axis = transposes && !reshaped ? 0 : 1;

    require(input.rank() >= 1, "input must not be a scalar");
    require(plan.weights.rank() == 2, "weights must be a matrix");
    check_types(plan);

    plan.first_k_axis = input.rank() - (input.rank() >= 3 ? 3 : 1);
    plan.m = input.count(0, plan.first_k_axis);
    plan.k = input.count(plan.first_k_axis, input.rank());
    plan.n = plan.weights.size(plan.weights_n_axis);
    require(plan.weights.size(1 - plan.weights_n_axis) == plan.k, "weights do not match the depth of input");
    require(input.is_float() || plan.k <= 16384,
            "a quantized sum of over 16384 products may overflow 32 bits");
    if (plan.bias) {
        require_shape(*plan.bias, {plan.n});
    }

    Dims shape = input.shape();
    shape.resize(static_cast<size_t>(plan.first_k_axis));
    shape.push_back(plan.n);
    output.expect_shape(shape);
    return plan;
}

}  // namespace assay::backends
