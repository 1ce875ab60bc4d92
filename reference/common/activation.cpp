#include "assay/reference/common/activation.hpp"

namespace assay::reference {
namespace {

/// The operands of a formula. An implementation may round `a` and `b` to the precision that it works in.
struct In {
    const Arithmetic& ar;
    Bounded x;
    Bounded a;
    Bounded b;
};

}  // namespace

struct Activation::Function {
    std::string_view name;
    Bounded (*formula)(const In&);
    bool is_clamp = false;
};

namespace {

const std::vector<Activation::Function>& functions() {
    static const std::vector<Activation::Function> all{
        {"none", [](const In& in) { return in.x; }, true},
        {"identity", [](const In& in) { return in.x; }, true},
        {"relu", [](const In& in) { return Arithmetic::clamp(in.x, 0.0, infinity); }, true},
        {"bounded_relu", [](const In& in) { return Arithmetic::clamp(in.x, 0.0, in.a); }, true},
        {"lu_bounded_relu", [](const In& in) { return Arithmetic::clamp(in.x, in.b, in.a); }, true},
        {"tanh",
         [](const In& in) { return in.ar.mul(in.a, in.ar.apply(Math::tanh, in.ar.mul(in.b, in.x))); }},
    };
    return all;
}

}  // namespace

std::vector<Parameter> with_activation(std::vector<Parameter> others) {
    std::vector<std::string> names;
    for (const Activation::Function& function : functions()) {
        names.emplace_back(function.name);
    }
    others.insert(others.end(),
                  {Parameter::word("activation", names), Parameter::real("a", 1), Parameter::real("b", 1)});
    return others;
}

Activation::Activation(const Call& call)
    : function_(&*std::find_if(functions().begin(), functions().end(),
                               [&](const Function& each) { return each.name == call.word("activation"); })),
      a_(call.real("a")),
      b_(call.real("b")) {
    require(function_->name != "bounded_relu" || a_ >= 0, "bounded_relu needs a >= 0");
    require(function_->name != "lu_bounded_relu" || a_ >= b_, "lu_bounded_relu needs a >= b");
}

void Activation::require_fusable(const Operand& output) const {
    require(is_float(output.type) || function_->is_clamp,
            "only a clamp can be fused into a quantized operator");
}

Bounded Activation::operator()(const Arithmetic& arithmetic, const Bounded& x) const {
    return function_->formula({arithmetic, x, arithmetic.round(a_), arithmetic.round(b_)});
}

void Activation::apply(const Arithmetic& arithmetic, Expected& expected) const {
    In in{arithmetic, 0.0, arithmetic.round(a_), arithmetic.round(b_)};
    for (size_t index = 0; index < expected.elements.size(); ++index) {
        Bounded& element = expected.elements[index];
        in.x = element;
        element = function_->formula(in);
        if (!expected.noise.empty() && (element.low != in.x.low || element.high != in.x.high)) {
            expected.noise[index] = 0;
        }
    }
}

}  // namespace assay::reference
