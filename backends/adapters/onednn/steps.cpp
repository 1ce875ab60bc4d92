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

dnnl::memory Steps::bind(const Tensor& tensor, const Desc& desc) {
    return bound_.emplace_back(tensor, dnnl::memory(desc, context_.engine, DNNL_MEMORY_NONE)).second;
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

dnnl::memory Steps::read_dense(const Tensor& tensor, int rank) {
    const Desc desc = desc_of(tensor, rank);
    return read(bind(tensor, desc), dense(desc));
}

void Steps::add(const dnnl::primitive& primitive, std::unordered_map<int, dnnl::memory> arguments) {
    steps_.push_back({primitive, std::move(arguments)});
}

void Steps::reorder(const dnnl::memory& from, const dnnl::memory& to,
                    const dnnl::primitive_attr& attributes) {
    add(dnnl::reorder(from, to, attributes), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
}

void Steps::run() {
    for (const auto& [tensor, memory] : bound_) {
        memory.set_data_handle(tensor.data<void>());
    }
    for (const std::vector<Step>* steps : {&steps_, &write_backs_}) {
        for (const Step& step : *steps) {
            step.primitive.execute(context_.stream, step.arguments);
        }
    }
    context_.stream.wait();
}

}  // namespace assay::backends::onednn
