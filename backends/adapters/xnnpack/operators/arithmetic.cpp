#include "assay/backends/common/arithmetic.hpp"

#include "assay/backends/adapters/xnnpack/operator.hpp"

namespace assay::backends::xnnpack {
namespace {

std::vector<size_t> sizes_of(const Tensor& tensor) {
    const Dims shape = tensor.shape();
    return {shape.begin(), shape.end()};
}

/// Makes XNNPACK's operators on two inputs that broadcast.
struct Binary {
    const Context& context;
    const Arithmetic& plan;
    /// Of a product.
    float scale = 1;

    template <class T>
    std::unique_ptr<Operator> floats(auto create, auto set_up) const {
        require_support(scale == 1, "XNNPACK does not scale a product of floats");
        const Activation no_clamp;
        return make<T>(create, set_up, no_clamp.lower(), no_clamp.upper());
    }

    template <class T>
    std::unique_ptr<Operator> quantized(auto create, auto set_up) const {
        const Quantized<T> first(plan.input1);
        const Quantized<T> second(plan.input2);
        const Quantized<T> out(plan.output);
        return make<T>(create, set_up, first.zero_point, first.scale * scale, second.zero_point, second.scale,
                       out.zero_point, out.scale, out.lowest, out.highest);
    }

    template <class T>
    std::unique_ptr<Operator> make(auto create, auto set_up, auto... settings) const {
        require_support(plan.output.rank() <= XNN_MAX_TENSOR_DIMS, "XNNPACK takes at most 6 dimensions");
        auto op = context.new_operator();
        const std::array tensors{&op->add(plan.input1), &op->add(plan.input2), &op->add(plan.output)};
        op->define([=](xnn_operator_t* made) { return create(settings..., 0, made); },
                   [=, first = sizes_of(plan.input1), second = sizes_of(plan.input2)](xnn_operator_t made,
                                                                                      pthreadpool_t threads) {
                       return set_up(made, first.size(), first.data(), second.size(), second.data(),
                                     tensors[0]->template data<T>(), tensors[1]->template data<T>(),
                                     tensors[2]->template data<T>(), threads);
                   });
        return op;
    }
};

constexpr const char* no_integers = "XNNPACK has no arithmetic on plain integers";

std::unique_ptr<Operator> add(Context& context, const ArithmeticAddition& plan) {
    const Binary binary{context, plan};
    switch (plan.output.type()) {
        case ASSAY_F32: return binary.floats<float>(xnn_create_add_nd_f32, xnn_setup_add_nd_f32);
        case ASSAY_F16: return binary.floats<void>(xnn_create_add_nd_f16, xnn_setup_add_nd_f16);
        case ASSAY_QASYMM8: return binary.quantized<uint8_t>(xnn_create_add_nd_qu8, xnn_setup_add_nd_qu8);
        case ASSAY_QASYMM8_SIGNED:
            return binary.quantized<int8_t>(xnn_create_add_nd_qs8, xnn_setup_add_nd_qs8);
        default: throw Unsupported(no_integers);
    }
}

std::unique_ptr<Operator> multiply(Context& context, const PixelWiseMultiplication& plan) {
    const Binary binary{context, plan, plan.scale};
    switch (plan.output.type()) {
        case ASSAY_F32: return binary.floats<float>(xnn_create_multiply_nd_f32, xnn_setup_multiply_nd_f32);
        case ASSAY_F16: return binary.floats<void>(xnn_create_multiply_nd_f16, xnn_setup_multiply_nd_f16);
        case ASSAY_QASYMM8:
            return binary.quantized<uint8_t>(xnn_create_multiply_nd_qu8, xnn_setup_multiply_nd_qu8);
        case ASSAY_QASYMM8_SIGNED:
            return binary.quantized<int8_t>(xnn_create_multiply_nd_qs8, xnn_setup_multiply_nd_qs8);
        default: throw Unsupported(no_integers);
    }
}

const bool registered = Operators::add(&add) && Operators::add(&multiply);

}  // namespace
}  // namespace assay::backends::xnnpack
