#include "assay/backends/common/normalizations.hpp"

#include "assay/backends/gpu/elementwise.hpp"
#include "assay/backends/gpu/lines.hpp"

namespace assay::backends::gpu {
namespace {

template <class Plan>
void build_softmax(Job& job, const Plan& plan) {
    const LineReducer lines(job, plan.input, plan.lines);
    const View peak = lines.fold({.combine = LineFold::greatest});
    const View total = lines.fold({.term = LineFold::power, .centre = peak, .rate = plan.beta});
    launch_elementwise(job, Kernel{"softmax"}
                                .in("src", plan.input)
                                .in("peak", peak)
                                .in("total", total)
                                .out("dst", plan.output)
                                .real("beta", plan.beta)
                                .integer("is_log", plan.is_log ? 1 : 0));
}

void standardize(Job& job, const Standardization& plan) {
    const LineReducer lines(job, plan.input, plan.lines);
    const View mean = plan.is_centred ? lines.fold({.weight = plan.weight}) : job.zero(ASSAY_F32);
    const View variance = lines.fold({.term = LineFold::square,
                                      .centre = plan.is_centred ? std::optional(mean) : std::nullopt,
                                      .weight = plan.weight});
    const auto laid_out = [&](const Tensor& parameter) {
        return View(parameter).walked(plan.input.shape(), plan.strides_of(parameter));
    };
    const assay_type type = plan.input.is_float() ? plan.input.type() : ASSAY_F32;
    launch_elementwise(job, Kernel{"standardize"}
                                .in("src", plan.input)
                                .in("mean", mean)
                                .in("variance", variance)
                                .in("gamma", plan.gamma ? laid_out(*plan.gamma) : job.one(type))
                                .in("beta", plan.beta ? laid_out(*plan.beta) : job.zero(type))
                                .out("dst", plan.output)
                                .real("epsilon", plan.epsilon)
                                .real("least", plan.least));
    if (plan.mean) {
        finish_lines(job, mean, *plan.mean, LineFinish::none);
    }
    if (plan.inv_std) {
        finish_lines(job, variance, *plan.inv_std, LineFinish::inverse_root, plan.epsilon);
    }
}

template <class Plan>
void build_standardization(Job& job, const Plan& plan) {
    standardize(job, plan);
}

void build_local_response(Job& job, const LocalResponse& plan) {
    // With the channels second, the four lanes of an item share one window.
    const auto channels_second = [&](View view) {
        std::swap(view.shape[1], view.shape[plan.channel_axis]);
        std::swap(view.strides[1], view.strides[plan.channel_axis]);
        return view;
    };
    const View output = channels_second(plan.output);
    Kernel kernel{"local_response"};
    kernel.in("src", channels_second(plan.input))
        .out("dst", output)
        .integers("shape", output.shape, 1)
        .integer("before", plan.before)
        .integer("after", plan.after)
        .real("weight", plan.weight)
        .real("beta", plan.beta)
        .real("bias", plan.bias);
    const int64_t columns = output.shape.back();
    job.launch(kernel, divide_up(plan.output.count() / columns * divide_up(columns, 4), kernel.group_size));
}

const bool registered =
    Operators::add(&build_softmax<SoftmaxLayer>) && Operators::add(&build_softmax<LogSoftmaxLayer>) &&
    Operators::add(&build_standardization<LayerNorm>) && Operators::add(&build_standardization<RmsNorm>) &&
    Operators::add(&build_standardization<InstanceNormalization>) &&
    Operators::add(&build_standardization<L2Normalize>) && Operators::add(&build_local_response);

}  // namespace
}  // namespace assay::backends::gpu
