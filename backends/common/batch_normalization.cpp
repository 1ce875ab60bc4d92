#include "assay/backends/common/batch_normalization.hpp"

#include "assay/backends/common/layout.hpp"

namespace assay::backends {

BatchNormalization BatchNormalization::read(const Call& call) {
    const BatchNormalization plan{call.tensor("input"),
                                  call.tensor("mean"),
                                  call.tensor("variance"),
                                  call.optional_tensor("gamma"),
                                  call.optional_tensor("beta"),
                                  call.tensor("output"),
                                  Activation::read(call),
                                  call.real("epsilon"),
                                  read_layout(call) == Layout::nchw ? 1 : 3};
    require_float(plan.input);
    require_same_type(plan.output, plan.input);
    require(plan.input.rank() == 4, "input must have rank 4");
    require(plan.epsilon >= 0, "epsilon must not be negative");
    for (const auto& vector :
         {std::optional(plan.mean), std::optional(plan.variance), plan.gamma, plan.beta}) {
        if (vector) {
            require_same_type(*vector, plan.input);
            require_shape(*vector, {plan.input.size(plan.channel_axis)});
        }
    }
    plan.output.expect_shape(plan.input.shape());
    return plan;
}

}  // namespace assay::backends
