#include "assay/backends/common/batch_normalization.hpp"

#include "assay/backends/adapters/onednn/steps.hpp"

namespace assay::backends::onednn {
namespace {

std::unique_ptr<Steps> configure(Context& context, const BatchNormalization& plan) {
    using Flags = dnnl::normalization_flags;
    // oneDNN always counts axes as N, C, H, W, and tells a layout by its strides.
    const auto images = [&](const Tensor& tensor) {
        return plan.channel_axis == 1 ? desc_of(tensor) : desc_of(tensor).permute_axes({0, 2, 3, 1});
    };
    const Desc desc = images(plan.output);
    const Flags flags = Flags::use_global_stats | (plan.gamma ? Flags::use_scale : Flags::none) |
                        (plan.beta ? Flags::use_shift : Flags::none);
    const dnnl::batch_normalization_forward primitive(
        {{dnnl::prop_kind::forward_inference, desc, plan.epsilon, flags},
         attributes_with({}, eltwise_of(plan.activation)),
         context.engine});

    auto steps = std::make_unique<Steps>(context);
    std::unordered_map<int, dnnl::memory> arguments{
        {DNNL_ARG_SRC, steps->read(steps->bind(plan.input, images(plan.input)), desc)},
        {DNNL_ARG_MEAN, steps->read_dense(plan.mean)},
        {DNNL_ARG_VARIANCE, steps->read_dense(plan.variance)},
        {DNNL_ARG_DST, steps->bind(plan.output, desc)}};
    if (plan.gamma) {
        arguments[DNNL_ARG_SCALE] = steps->read_dense(*plan.gamma);
    }
    if (plan.beta) {
        arguments[DNNL_ARG_SHIFT] = steps->read_dense(*plan.beta);
    }
    steps->add(primitive, arguments);
    return steps;
}

const bool registered = Operators::add(&configure);

}  // namespace
}  // namespace assay::backends::onednn
