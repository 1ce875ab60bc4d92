// The operators that are oneDNN's reorder.
#include "assay/backends/adapters/onednn/steps.hpp"
#include "assay/backends/common/convert_weights.hpp"
#include "assay/backends/common/quantization.hpp"

namespace assay::backends::onednn {
namespace {

/// Either `input` or `output` is quantized.
std::unique_ptr<Steps> convert(Context& context, const Tensor& input, const Tensor& output) {
    const bool quantizes = output.is_quantized();
    const Tensor& quantized = quantizes ? output : input;
    std::vector<float> scales;
    for (const float scale : quantized.scales()) {
        scales.push_back(quantizes ? 1 / scale : scale);
    }
    dnnl::primitive_attr attributes;
    attributes.set_output_scales(scales.size() > 1 ? 1 << quantized.channel_axis() : 0, scales);
    attributes.set_zero_points(quantizes ? DNNL_ARG_DST : DNNL_ARG_SRC, 0, {quantized.zero_point()});
    auto steps = std::make_unique<Steps>(context);
    steps->reorder(steps->bind(input, desc_of(input)), steps->bind(output, desc_of(output)), attributes);
    return steps;
}

std::unique_ptr<Steps> quantize(Context& context, const QuantizationLayer& plan) {
    return convert(context, plan.input, plan.output);
}

std::unique_ptr<Steps> dequantize(Context& context, const DequantizationLayer& plan) {
    return convert(context, plan.input, plan.output);
}

std::unique_ptr<Steps> convert_weights(Context& context, const ConvertFullyConnectedWeights& plan) {
    const Loops loops = plan.loops();
    auto steps = std::make_unique<Steps>(context);
    steps->reorder(steps->bind(plan.input, desc_of(plan.input, loops.sizes, loops.strides[0])),
                   steps->bind(plan.output, desc_of(plan.output, loops.sizes, loops.strides[1])));
    return steps;
}

const bool registered =
    Operators::add(&quantize) && Operators::add(&dequantize) && Operators::add(&convert_weights);

}  // namespace
}  // namespace assay::backends::onednn
