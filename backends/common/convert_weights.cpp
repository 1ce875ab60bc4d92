#include "assay/backends/common/convert_weights.hpp"

#include "assay/backends/common/layout.hpp"

namespace assay::backends {

ConvertFullyConnectedWeights ConvertFullyConnectedWeights::read(const Call& call) {
    ConvertFullyConnectedWeights plan{call.tensor("input"), call.tensor("output")};
    const Layout layout = read_layout(call, "trained_layout");
    const Dims trained = call.integers("trained_shape");
    require_float_or(plan.input, {ASSAY_QASYMM8, ASSAY_QASYMM8_SIGNED});
    require_same_type(plan.output, plan.input);
    require(plan.input.rank() == 2, "input must be a matrix");
    require(trained.size() == 3, "trained_shape must be [C, H, W]");

    // Divides, as the product of three sizes may overflow.
    int64_t rows = plan.input.size(0);
    for (const int64_t size : trained) {
        rows = size >= 1 && rows % size == 0 ? rows / size : 0;
    }
    require(rows == 1, "input must have C x H x W rows");

    plan.outer = layout == Layout::nchw ? trained[0] : trained[1] * trained[2];
    plan.inner = plan.input.size(0) / plan.outer;
    plan.output.expect_shape(plan.input.shape());
    return plan;
}

Loops ConvertFullyConnectedWeights::loops() const {
    return Loops::merge({inner, outer, input.size(1)},
                        {{input.stride(0), inner * input.stride(0), input.stride(1)},
                         {outer * output.stride(0), output.stride(0), output.stride(1)}});
}

}  // namespace assay::backends
