// The operators that are oneDNN's binary primitive, with post-operations.
#include "assay/backends/common/arithmetic.hpp"

#include "assay/backends/adapters/onednn/steps.hpp"
#include "assay/backends/common/add_mul_add.hpp"

namespace assay::backends::onednn {
namespace {

using dnnl::algorithm;

/// From the call's two inputs to the output in the role `output`.
struct Binary {
    Context& context;
    algorithm function;
    std::array<Tensor, 3> tensors;

    Binary(Context& owner, algorithm which, const Call& call, const char* output = "output")
        : context(owner),
          function(which),
          tensors{call.tensor("input1"), call.tensor("input2"), call.tensor(output)} {}

    Desc desc(size_t index) const {
        return desc_of(tensors.at(index),
                       std::max({1, tensors[0].rank(), tensors[1].rank(), tensors[2].rank()}));
    }
    dnnl::binary::desc describe() const { return {function, desc(0), desc(1), desc(2)}; }

    void add_to(Steps& steps, const dnnl::primitive_attr& attributes,
                std::unordered_map<int, dnnl::memory> arguments = {}) const {
        arguments[DNNL_ARG_SRC_0] = steps.bind(tensors[0], desc(0));
        arguments[DNNL_ARG_SRC_1] = steps.bind(tensors[1], desc(1));
        arguments[DNNL_ARG_DST] = steps.bind(tensors[2], desc(2));
        steps.add(dnnl::binary({describe(), attributes, context.engine}), arguments);
    }
};

/// oneDNN checks the shapes. It allows more types than the operators, so the plan checks those.
template <class Plan>
std::unique_ptr<Steps> configure(const Binary& binary, const Request<Plan>& request,
                                 dnnl::primitive_attr (*attributes_of)(const Plan&)) {
    ask(request.is_valid, [&] { return binary.describe(); });
    const Plan plan = Plan::read(request.call);
    require_support(!plan.is_integer() || plan.overflow == Arithmetic::saturate, "oneDNN always saturates");
    auto steps = std::make_unique<Steps>(binary.context);
    binary.add_to(*steps, attributes_of(plan));
    return steps;
}

/// A binary primitive takes no zero points, but those of a sum come to one constant.
dnnl::primitive_attr attributes_of_sum(const ArithmeticAddition& plan) {
    if (!plan.output.is_quantized()) {
        return {};
    }
    const float first = plan.input1.scale() / plan.output.scale();
    const float second = plan.input2.scale() / plan.output.scale();
    const double constant = plan.output.zero_point() - double{first} * plan.input1.zero_point() -
                            double{second} * plan.input2.zero_point();
    dnnl::primitive_attr attributes =
        attributes_with({}, {{algorithm::eltwise_linear, 1, static_cast<float>(constant)}});
    attributes.set_scales(DNNL_ARG_SRC_0, 0, {first});
    attributes.set_scales(DNNL_ARG_SRC_1, 0, {second});
    return attributes;
}

dnnl::primitive_attr attributes_of_product(const PixelWiseMultiplication& plan) {
    if (plan.output.is_quantized()) {
        require_support(plan.input1.zero_point() == 0 && plan.input2.zero_point() == 0,
                        "oneDNN's binary primitive takes no zero points");
        const float scale = plan.input1.scale() * plan.input2.scale() * plan.scale / plan.output.scale();
        return attributes_with(
            {}, {{algorithm::eltwise_linear, scale, static_cast<float>(plan.output.zero_point())}});
    }
    if (plan.scale == 1) {
        return {};
    }
    require_support(!plan.is_integer() || plan.rounding == PixelWiseMultiplication::half_even,
                    "oneDNN always rounds half to even");
    return attributes_with({}, {{algorithm::eltwise_linear, plan.scale}});
}

std::unique_ptr<Steps> add(Context& context, const Request<ArithmeticAddition>& request) {
    return configure({context, algorithm::binary_add, request.call}, request, attributes_of_sum);
}

std::unique_ptr<Steps> multiply(Context& context, const Request<PixelWiseMultiplication>& request) {
    return configure({context, algorithm::binary_mul, request.call}, request, attributes_of_product);
}

std::unique_ptr<Steps> add_mul_add(Context& context, const Request<AddMulAdd>& request) {
    const AddMulAdd plan = AddMulAdd::read(request.call);
    require_support(plan.output.is_float(), "oneDNN's post-operations take no quantization");
    auto steps = std::make_unique<Steps>(context);
    if (plan.sum) {
        Binary(context, algorithm::binary_add, request.call, "sum").add_to(*steps, {});
    }
    dnnl::post_ops operations;
    std::unordered_map<int, dnnl::memory> arguments;
    for (const auto& [function, vector] :
         {std::pair{algorithm::binary_mul, plan.mul}, {algorithm::binary_add, plan.add}}) {
        const dnnl::memory memory = steps->read_dense(vector, plan.output.rank());
        arguments[DNNL_ARG_ATTR_MULTIPLE_POST_OP(operations.len()) | DNNL_ARG_SRC_1] = memory;
        operations.append_binary(function, memory.get_desc());
    }
    Binary(context, algorithm::binary_add, request.call)
        .add_to(*steps, attributes_with(operations, eltwise_of(plan.activation)), arguments);
    return steps;
}

const bool registered = Operators::add(&add) && Operators::add(&multiply) && Operators::add(&add_mul_add);

}  // namespace
}  // namespace assay::backends::onednn
