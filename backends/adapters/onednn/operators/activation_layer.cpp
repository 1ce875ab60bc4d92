#include "assay/backends/common/activation_layer.hpp"

#include "assay/backends/adapters/onednn/steps.hpp"

namespace assay::backends::onednn {
namespace {

std::unique_ptr<Steps> configure(Context& context, const ActivationLayer& plan) {
    require_support(plan.input.is_float(), "oneDNN's eltwise takes no quantization");
    std::vector<Eltwise> functions = eltwise_of(plan.activation);
    if (functions.empty()) {
        functions = {{dnnl::algorithm::eltwise_linear, 1, 0}};
    }
    auto steps = std::make_unique<Steps>(context);
    // One descriptor serves for both sides.
    const Desc desc = desc_of(plan.output);
    const dnnl::memory output = steps->bind(plan.output, desc);
    dnnl::memory input = steps->read(steps->bind(plan.input, desc_of(plan.input)), desc);
    for (const Eltwise& f : functions) {
        const dnnl::eltwise_forward::desc step(dnnl::prop_kind::forward_inference, f.algorithm, desc, f.alpha,
                                               f.beta);
        steps->add(dnnl::eltwise_forward({step, context.engine}),
                   {{DNNL_ARG_SRC, input}, {DNNL_ARG_DST, output}});
        input = output;
    }
    return steps;
}

const bool registered = Operators::add(&configure);

}  // namespace
}  // namespace assay::backends::onednn
