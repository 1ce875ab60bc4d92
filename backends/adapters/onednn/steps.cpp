#include "assay/backends/adapters/onednn/steps.hpp"

#include <numeric>

namespace assay::backends::onednn {
namespace {

dnnl::memory::data_type type_of(const Tensor& tensor) {
    using Type = dnnl::memory::data_type;
    switch (tensor.type()) {
        case ASSAY_F32: return Type::f32;
        case ASSAY_F16: return Type::f16;
        case ASSAY_QASYMM8:
        case ASSAY_U8: return Type::u8;
        case ASSAY_QASYMM8_SIGNED:
        case ASSAY_QSYMM8_PER_CHANNEL:
        case ASSAY_S8: return Type::s8;
        case ASSAY_S32: return Type::s32;
        default: throw Unsupported("oneDNN has no 16-bit integers");
    }
}

}  // namespace

Desc desc_of(const Tensor& tensor, const Dims& sizes, const Dims& strides) {
    return {sizes, type_of(tensor), strides};
}

Desc desc_of(const View& view) {
    return desc_of(view.tensor, view.shape, view.strides);
}

Desc images_of(const Tensor& tensor, Layout layout) {
    return layout == Layout::nchw ? desc_of(tensor) : desc_of(View{tensor}.permuted({0, 3, 1, 2}));
}

Desc desc_of(const Tensor& tensor, int rank) {
    Dims sizes = tensor.shape();
    Dims strides = tensor.strides();
    while (static_cast<int>(sizes.size()) < rank) {
        strides.insert(strides.begin(), sizes.empty() ? 1 : sizes[0] * strides[0]);
        sizes.insert(sizes.begin(), 1);
    }
    return desc_of(tensor, sizes, strides);
}

Desc dense(const Desc& desc) {
    const Dims sizes = desc.dims();
    std::vector<size_t> axes(sizes.size());
    std::iota(axes.rbegin(), axes.rend(), 0);
    std::ranges::stable_sort(axes, {}, [&](size_t axis) {
        return std::pair(desc.data.format_desc.blocking.strides[axis], sizes[axis] > 1);
    });
    Dims strides(sizes.size());
    int64_t stride = 1;
    for (const size_t axis : axes) {
        strides[axis] = stride;
        stride *= sizes[axis];
    }
    return {sizes, desc.data_type(), strides};
}

std::vector<Eltwise> eltwise_of(const Activation& activation, float unit) {
    using enum dnnl::algorithm;
    const float a = activation.a;
    const float b = activation.b;
    switch (activation.kind) {
        case Activation::none:
        case Activation::identity: return {};
        case Activation::relu: return {{eltwise_relu}};
        case Activation::bounded_relu: return {{eltwise_bounded_relu, a / unit}};
        case Activation::lu_bounded_relu: return {{eltwise_clip, b / unit, a / unit}};
        case Activation::leaky_relu: return {{eltwise_relu, a}};
        case Activation::soft_relu: return {{eltwise_soft_relu}};
        case Activation::elu: return {{eltwise_elu, a}};
        case Activation::logistic: return {{eltwise_logistic}};
        case Activation::tanh:
            if (a == 1 && b == 1) {
                return {{eltwise_tanh}};
            }
            return {{eltwise_linear, b}, {eltwise_tanh}, {eltwise_linear, a}};
        case Activation::hard_swish: return {{eltwise_hardswish}};
        case Activation::swish: return {{eltwise_swish, a}};
        case Activation::gelu: return {{eltwise_gelu_erf}};
        case Activation::gelu_tanh: return {{eltwise_gelu_tanh}};
        case Activation::abs: return {{eltwise_abs}};
        case Activation::square: return {{eltwise_square}};
        case Activation::sqrt: return {{eltwise_sqrt}};
        case Activation::linear: return {{eltwise_linear, a, b}};
    }
    throw Unsupported("the adapter does not know this activation");
}

dnnl::primitive_attr attributes_with(dnnl::post_ops operations, const std::vector<Eltwise>& last) {
    for (const Eltwise& each : last) {
        operations.append_eltwise(1, each.algorithm, each.alpha, each.beta);
    }
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(operations);
    return attributes;
}

dnnl::primitive_attr attributes_of_products(const Tensor& input, const Tensor& weights, const Tensor& output,
                                            const Activation& activation) {
    // The order is: add the bias, scale, apply the post-operations, add the zero point.
    dnnl::primitive_attr attributes =
        attributes_with({}, eltwise_of(activation, output.is_quantized() ? output.scale() : 1));
    if (output.is_quantized()) {
        std::vector<float> scales;
        for (const float scale : weights.scales()) {
            scales.push_back(input.scale() * scale / output.scale());
        }
        constexpr int second_axis = 1 << 1;
        attributes.set_output_scales(scales.size() > 1 ? second_axis : 0, scales);
    }
    for (const auto& [argument, tensor] :
         {std::pair{DNNL_ARG_SRC, input}, {DNNL_ARG_WEIGHTS, weights}, {DNNL_ARG_DST, output}}) {
        attributes.set_zero_points(argument, 0, {tensor.zero_point()});
    }
    return attributes;
}

dnnl::primitive_attr requantizing(const Tensor& input, const Tensor& output, int64_t count) {
    if (!input.is_quantized() || (count == 1 && have_one_quantization(input, output))) {
        return {};
    }
    const float ratio = input.scale() / output.scale();
    const double constant =
        output.zero_point() - double{ratio} * static_cast<double>(count * input.zero_point());
    return attributes_with({}, {{dnnl::algorithm::eltwise_linear, ratio, static_cast<float>(constant)}});
}

dnnl::memory Steps::bind(const Tensor& tensor, const Desc& desc, int64_t offset) {
    dnnl::memory memory(desc, context_.engine, DNNL_MEMORY_NONE);
    bound_.emplace_back(tensor, offset, memory);
    return memory;
}

dnnl::memory Steps::read(const dnnl::memory& memory, const Desc& wanted) {
    if (memory.get_desc() == wanted) {
        return memory;
    }
    dnnl::memory copy(wanted, context_.engine);
    reorder(memory, copy);
    return copy;
}

dnnl::memory Steps::write(const dnnl::memory& memory, const Desc& wanted) {
    if (memory.get_desc() == wanted) {
        return memory;
    }
    dnnl::memory copy(wanted, context_.engine);
    write_backs_.push_back({dnnl::reorder(copy, memory), {{DNNL_ARG_FROM, copy}, {DNNL_ARG_TO, memory}}});
    return copy;
}

dnnl::memory Steps::without_gaps(const Tensor& tensor, int rank) {
    return without_gaps(tensor, desc_of(tensor, rank));
}

dnnl::memory Steps::without_gaps(const Tensor& tensor, const Desc& desc, int64_t offset) {
    const dnnl::memory own = bind(tensor, desc, offset);
    return tensor.is_output() ? write(own, dense(desc)) : read(own, dense(desc));
}

dnnl::memory Steps::apart_from(const Tensor& output, const Tensor& input, const dnnl::memory& memory) {
    if (input.buffer() != output.buffer()) {
        return memory;
    }
    dnnl::memory copy(memory.get_desc(), context_.engine);
    reorder(memory, copy);
    return copy;
}

void Steps::add(const dnnl::primitive& primitive, Arguments arguments) {
    steps_.push_back({primitive, std::move(arguments)});
}

void Steps::reorder(const dnnl::memory& from, const dnnl::memory& to,
                    const dnnl::primitive_attr& attributes) {
    add(dnnl::reorder(from, to, attributes), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
}

void Steps::apply(const std::vector<Eltwise>& functions, dnnl::memory from, const dnnl::memory& to) {
    for (const Eltwise& f : functions) {
        const dnnl::eltwise_forward::desc step(inference, f.algorithm, to.get_desc(), f.alpha, f.beta);
        add(dnnl::eltwise_forward({step, context_.engine}), {{DNNL_ARG_SRC, from}, {DNNL_ARG_DST, to}});
        from = to;
    }
}

void Steps::run() {
    for (const auto& [tensor, offset, memory] : bound_) {
        memory.set_data_handle(tensor.data<uint8_t>() + offset * tensor.element_size());
    }
    for (const std::vector<Step>* steps : {&steps_, &write_backs_}) {
        for (const Step& step : *steps) {
            step.primitive.execute(context_.stream, step.arguments);
        }
    }
    context_.stream.wait();
}

}  // namespace assay::backends::onednn
