// The operators that normalise and reduce.
#include "assay/backends/adapters/onednn/affine.hpp"
#include "assay/backends/common/normalizations.hpp"
#include "assay/backends/common/reductions.hpp"

namespace assay::backends::onednn {
namespace {

using enum dnnl::algorithm;

/// Adds `input` and `output`, without gaps, to the primitive's other arguments.
void add_dense(Steps& steps, const dnnl::primitive& primitive, const auto& plan, Arguments arguments = {}) {
    arguments[DNNL_ARG_SRC] = steps.without_gaps(plan.input);
    arguments[DNNL_ARG_DST] = steps.without_gaps(plan.output);
    steps.add(primitive, arguments);
}

Desc shaped(const Tensor& tensor, const Dims& shape) {
    return desc_of(tensor, shape, dense_strides(shape));
}

template <class Plan>
std::unique_ptr<Steps> softmax(Context& context, const Checked<Plan>& plan) {
    require_support(plan.input.is_float(), "oneDNN's softmax takes no quantization of its input");
    require_support(plan.beta == 1, "oneDNN's softmax has no beta");
    const Desc desc = shaped(plan.input, plan.input.shape());
    const int axis = axis_from_front(plan.call.integer("axis"), plan.input);
    const dnnl::softmax_v2_forward::desc step(inference, plan.is_log ? softmax_log : softmax_accurate, desc,
                                              desc, axis);
    auto steps = std::make_unique<Steps>(context);
    add_dense(*steps, dnnl::softmax_v2_forward({step, context.engine}), plan);
    return steps;
}

std::unique_ptr<Steps> layer_norm(Context& context, const LayerNorm& plan) {
    // Only training gives the statistics.
    const bool trains = plan.mean || plan.inv_std;
    const Desc statistics = shaped(plan.input, {plan.lines.count()});
    const dnnl::layer_normalization_forward primitive(
        {{trains ? dnnl::prop_kind::forward_training : inference,
          shaped(plan.input, {plan.lines.count(), plan.lines.length()}), plan.epsilon, affine_flags(plan)},
         context.engine});

    auto steps = std::make_unique<Steps>(context);
    Arguments arguments = affine_arguments(*steps, plan);
    for (const auto& [argument, tensor] :
         {std::pair{DNNL_ARG_MEAN, plan.mean}, {DNNL_ARG_VARIANCE, plan.inv_std}}) {
        if (tensor) {
            arguments[argument] = steps->without_gaps(*tensor);
        } else if (trains) {
            arguments[argument] = dnnl::memory(statistics, context.engine);
        }
    }
    add_dense(*steps, primitive, plan, arguments);
    if (plan.inv_std) {
        const dnnl::memory& variance = arguments[DNNL_ARG_VARIANCE];
        steps->apply({{eltwise_linear, 1, plan.epsilon}, {eltwise_pow, 1, -0.5F}}, variance, variance);
    }
    return steps;
}

std::unique_ptr<Steps> l2_normalize(Context& context, const L2Normalize& plan) {
    require_support(plan.input.is_float(), "oneDNN's norms take no quantization");
    auto steps = std::make_unique<Steps>(context);
    const Desc whole = shaped(plan.input, plan.input.shape());
    const dnnl::memory input = steps->without_gaps(plan.input);
    const dnnl::memory norms(shaped(plan.input, plan.lines.kept), context.engine);
    steps->add(
        dnnl::reduction({{reduction_norm_lp_max, whole, norms.get_desc(), 2, plan.least}, context.engine}),
        {{DNNL_ARG_SRC, input}, {DNNL_ARG_DST, norms}});
    steps->add(
        dnnl::binary({{binary_div, whole, norms.get_desc(), whole}, context.engine}),
        {{DNNL_ARG_SRC_0, input}, {DNNL_ARG_SRC_1, norms}, {DNNL_ARG_DST, steps->without_gaps(plan.output)}});
    return steps;
}

std::unique_ptr<Steps> local_response(Context& context, const Checked<LocalResponse>& plan) {
    const int64_t size = plan.call.integer("size");
    require_support(size % 2 == 1, "oneDNN's window reaches equally far on both sides");
    const dnnl::lrn_forward::desc step(inference, lrn_across_channels,
                                       dense(images_of(plan.input, read_layout(plan.call))), size,
                                       plan.call.real("alpha"), plan.beta, plan.bias);
    auto steps = std::make_unique<Steps>(context);
    add_dense(*steps, dnnl::lrn_forward({step, context.engine}), plan);
    return steps;
}

std::unique_ptr<Steps> reduce(Context& context, const ReductionOperation& plan) {
    using enum ReductionOperation::Operation;
    // With the p of a norm.
    static const std::map<ReductionOperation::Operation, std::pair<dnnl::algorithm, float>> operations{
        {sum, {reduction_sum, 0}},        {mean, {reduction_mean, 0}},
        {min, {reduction_min, 0}},        {max, {reduction_max, 0}},
        {product, {reduction_mul, 0}},    {sum_square, {reduction_norm_lp_power_p_sum, 2}},
        {l1, {reduction_norm_lp_sum, 1}}, {l2, {reduction_norm_lp_sum, 2}},
    };
    const auto [algorithm, p] = operations.at(plan.operation);
    const dnnl::reduction::desc step(algorithm, shaped(plan.input, plan.input.shape()),
                                     shaped(plan.output, plan.lines.kept), p, 0);
    const int64_t terms = plan.operation == sum ? plan.lines.length() : 1;
    auto steps = std::make_unique<Steps>(context);
    add_dense(*steps, dnnl::reduction({step, requantizing(plan.input, plan.output, terms), context.engine}),
              plan);
    return steps;
}

const bool registered = Operators::add(&softmax<SoftmaxLayer>) && Operators::add(&softmax<LogSoftmaxLayer>) &&
                        Operators::add(&layer_norm) && Operators::add(&l2_normalize) &&
                        Operators::add(&local_response) && Operators::add(&reduce);

}  // namespace
}  // namespace assay::backends::onednn
