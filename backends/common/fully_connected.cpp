#include "assay/backends/common/fully_connected.hpp"

#include "assay/backends/common/product_rules.hpp"

namespace assay::backends {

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
    require_float_or(input, {ASSAY_QASYMM8, ASSAY_QASYMM8_SIGNED});
    require_same_type(output, input);
    require_weights(plan.weights, input, plan.weights_n_axis);

    plan.first_k_axis = input.rank() - (input.rank() >= 3 ? 3 : 1);
    plan.m = input.count(0, plan.first_k_axis);
    plan.k = input.count(plan.first_k_axis, input.rank());
    plan.n = plan.weights.size(plan.weights_n_axis);
    require(plan.weights.size(1 - plan.weights_n_axis) == plan.k, "weights do not match the depth of input");
    require_depth(input, plan.k);
    require_bias(plan.bias, input, plan.n);

    Dims shape = input.shape();
    shape.resize(static_cast<size_t>(plan.first_k_axis));
    shape.push_back(plan.n);
    output.expect_shape(shape);
    return plan;
}

}  // namespace assay::backends
