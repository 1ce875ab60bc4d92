// An operator of one's own: its specification, its fixture and its cases.
#include <assay/framework/assay.hpp>

namespace {

using namespace assay;

std::vector<Shape> shapes(const Call& call) {
    require_type(call["input"], {f32});
    require_one_type(call);
    return {call["input"].shape};
}

std::vector<Fill> fills(const Call& /*call*/, const Profile& profile) {
    return {{"uniform", generate::spread(8)},
            {"whole-range", generate::whole_range(profile)},
            {"edges", generate::edges(profile)}};
}

// Written once in interval arithmetic, the formula gives each element's value and its bound.
std::vector<Expected> evaluate(const Evaluation& given) {
    const Arithmetic& ar = given.arithmetic;
    const Tensor& input = given["input"];
    const double beta = given.call.real("beta");
    return {Evaluation::each(input.count(), [&](int64_t i) {
        const Bounded x = ar.load(input, i);
        const Bounded softplus = ar.apply(Math::log1p, ar.apply(Math::exp, ar.mul(beta, x)));
        return ar.mul(x, ar.apply(Math::tanh, softplus));
    })};
}

const bool specified = register_specification({
    .name = "Mish",
    .types = {f32},
    .attributes = {Parameter::real("beta", 1)},
    .shapes = shapes,
    .fills = fills,
    .evaluate = evaluate,
    .inputs = {{"input", "any shape"}},
    .outputs = {{"output", "as input"}},
});

void build(const Row& row, CallBuilder& call) {
    call.input("input", row["input"].shape());
    call.output("output");
}

void define(Suite& suite) {
    const Dataset type = make("type", {f32});
    const Dataset sizes = make("input", {Shape{1}, Shape{3, 17}, Shape{2, 5, 64}});
    suite.check(
        "RunSmall", Mode::both,
        combine(type, pairwise(sizes, make("beta", {1.0, 0.5}), make("memory", {"banded", "tight"}))));
    suite.check("RunLarge", Mode::nightly, combine(type, rows({"input=64x56x56"})));
    suite.refuses("Refuse", combine(type, rows({"input=3x4:output.shape=4x3", "input=3x4:output.type=F16"})));
}

const bool registered = register_suite({"Mish", {Parameter::shape("input")}, build}, define);

}  // namespace
