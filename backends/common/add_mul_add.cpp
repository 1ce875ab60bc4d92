#include "assay/backends/common/add_mul_add.hpp"

namespace assay::backends {

AddMulAdd AddMulAdd::read(const Call& call) {
    const Tensor output = call.tensor("output");
    const AddMulAdd plan{call.tensor("input1"),
                         call.tensor("input2"),
                         call.tensor("mul"),
                         call.tensor("add"),
                         call.optional_tensor("sum"),
                         output,
                         Activation::read_fused(call, output)};
    require_float_or(plan.input1, {ASSAY_QASYMM8, ASSAY_QASYMM8_SIGNED});
    for (const Tensor& tensor : call.tensors()) {
        require_same_type(tensor, plan.input1);
    }
    require(plan.input1.rank() >= 1, "input1 must not be a scalar");
    const Dims shape = plan.input1.shape();
    require_shape(plan.input2, shape);
    require_shape(plan.mul, {shape.back()});
    require_shape(plan.add, {shape.back()});
    if (plan.sum) {
        plan.sum->expect_shape(shape);
    }
    output.expect_shape(shape);
    return plan;
}

}  // namespace assay::backends
