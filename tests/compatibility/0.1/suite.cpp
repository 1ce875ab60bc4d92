// An operator, data cases and a graph that use all that own-tests.md and graphs.md of release 0.1 describe.
#include <assay/framework/assay.hpp>

#include <array>
#include <cstdlib>

namespace {

using namespace assay;

[[maybe_unused]] constexpr std::array named_types{f32, f16, qasymm8, qasymm8_signed, u8, s8, s16, s32};
[[maybe_unused]] constexpr std::array named_functions{Math::sqrt, Math::rsqrt, Math::exp,  Math::expm1,
                                                      Math::log,  Math::log1p, Math::tanh, Math::erf};
[[maybe_unused]] constexpr std::array named_failures{Status::failed, Status::crashed, Status::timed_out};

std::vector<Shape> shapes(const Call& call) {
    const Operand& input = call["input"];
    require_type(input, {f32, qasymm8});
    require_type(call["output"], {f32});
    require(!input.shape.empty(), "input must have an axis");
    require(call.integers("limits").size() == 2, "there must be two limits");
    if (input.type == f32) {
        require_one_type(call);
    }
    if (call.has("bias")) {
        require_shape(call["bias"], {input.shape.back()});
    }
    return {input.shape};
}

std::vector<Fill> fills(const Call& call, const Profile& profile) {
    std::vector<Fill> all{{"uniform", generate::spread(4), {{"bias", generate::uniform(-1, 1)}}},
                          {"few", generate::one_of({0, 1, 2})}};
    if (call["input"].type == f32) {
        all.push_back({"far", generate::spread(1), {{"input", generate::magnitudes(-20, 20)}}});
        all.push_back({"whole-range", generate::spread(1), {{"input", generate::whole_range(profile)}}});
        all.push_back({"edges", generate::spread(1), {{"input", generate::edges(profile)}}});
    }
    return all;
}

std::vector<Expected> evaluate(const Evaluation& given) {
    const Arithmetic& ar = given.arithmetic;
    const Call& call = given.call;
    const Tensor& input = given["input"];
    const Tensor* bias = given.find("bias");
    const Shape limits = call.integers("limits");
    const auto shift = static_cast<double>(call.integer("shift"));
    return {Evaluation::each(input.count(), [&](int64_t i) {
        const Bounded product = ar.mul(ar.load(input, i), call.real("scale"));
        const Bounded shifted = call.flag("negate") ? ar.sub(shift, product) : ar.add(product, shift);
        const Bounded b = bias != nullptr ? ar.load(*bias, i % bias->count()) : Bounded(0.0);
        const Bounded sum = either(ar.add(shifted, b), ar.add(shifted, ar.round(b)));
        const Bounded y =
            Arithmetic::clamp(sum, static_cast<double>(limits[0]), static_cast<double>(limits[1]));
        return call.word("then") == "root" ? ar.div(ar.apply(Math::sqrt, Arithmetic::abs(y)), 3.0) : y;
    })};
}

const bool specified = register_specification({
    .name = "Affine",
    .types = {f32, qasymm8},
    .attributes = {Parameter::real("scale", 1), Parameter::flag("negate"), Parameter::integer("shift", 0),
                   Parameter::integers("limits", Shape{-100, 100}),
                   Parameter::word("then", {"none", "root"})},
    .shapes = shapes,
    .fills = fills,
    .evaluate = evaluate,
});

void build(const Row& row, CallBuilder& call) {
    Shape shape = row["input"].shape();
    shape.front() *= row["batch"].integer();
    call.input("input", shape);
    if (row["bias"].flag()) {
        call.input("bias", {shape.back()}, {.type = f32});
    }
    const bool in_place = row["in_place"].flag() && call.type() == row["to"].type();
    call.output("output", {.type = row["to"].type(), .overwrites = in_place ? "input" : ""});
}

Tensor pair_of(double first, double second) {
    Tensor tensor({f32, {2}});
    tensor.set_real(0, first);
    tensor.set_real(1, second);
    return tensor;
}

void define_affine(Suite& suite) {
    const Dataset types = make("type", {f32, qasymm8});
    const Dataset one = rows({"type=F32:input=2"});
    suite.check("Run", Mode::both,
                combine(types, rows({"input=3x5:memory=tight", "input=17:bias=true:scale=0.3:shift=2:batch=2",
                                     "input=2x9:negate=true:limits=-2x3:then=root:in_place=true"})));
    suite.check("Large", Mode::nightly, combine(types, make("input", {Shape{64, 64}})));
    suite.infers("Infer", one);
    suite.accepts("Accept", one);
    suite.refuses("Refuse", combine(one, rows({"output.shape=3", "to=F16", "bias=true:bias.shape=3"})));

    Test& own = suite.check("Supplied", Mode::precommit, one);
    own.tolerance = Tolerance::ulp(1);
    own.fills = [](const Call&, const Profile&) {
        return std::vector<Fill>{{"own", generate::supplied(pair_of(1, -2))}};
    };
}

const bool affine =
    register_suite({"Affine",
                    {Parameter::shape("input"), Parameter::size("batch", 1), Parameter::flag("bias"),
                     Parameter::flag("in_place"), Parameter::type("to", f32)},
                    build},
                   define_affine);

struct Tile {
    int side;
};

std::ostream& operator<<(std::ostream& out, const Tile& tile) {
    return out << "by" << tile.side;
}

void reads_row(const Row& row, const Random& random) {
    expect(row["tile"].object<Tile>().side == 4 && row["tile"].text() == "by4", "an object");
    expect(row["n"].integer() == 3 && row["x"].real() == 0.5 && row["on"].flag(), "numbers and flags");
    expect(row["shape"].shape() == Shape{2, 3} && row["as"].type() == f16, "shapes and types");
    const double drawn = random.uniform(0, 2, 3);
    expect(drawn >= 2 && drawn < 3 && random.integer(1, 5, 5) == 5, "random numbers");
}

void validates(const Row& /*row*/, const Random& /*random*/) {
    validate(1.0F, 1.0F);
    validate(1.0F, 1.25F, Tolerance::rel(1e-5) | Tolerance::abs(0.5));
    validate(std::vector{1.0F, 2.0F}, std::vector{1.0F, 9.0F}, Tolerance::ulp(1).with_misses(0.5));
    const Tensor tensor = pair_of(1, 2);
    validate(tensor, pair_of(1, 2));
    expect(tensor.real(1) == 2 && tensor.shape() == Shape{2} && tensor.type() == f32, "a tensor");
}

void holds(const Row& row, const Random& /*random*/) {
    expect(row["a"].integer() > 0, "a is positive");
}

void define_data(Suite& suite) {
    suite.check("Row", Mode::both,
                combine(make("tile", std::vector<Tile>{{4}}), rows({"n=3:x=0.5:on=true:shape=2x3:as=F16"})),
                reads_row);
    suite.check("Validate", Mode::both, rows({"a=1"}), validates);

    const Dataset a = range("a", 1, 4, 2);
    const Dataset b = make("b", {5, 6});
    Suite datasets = suite.nested("Datasets");
    datasets.check("Zip", Mode::both, zip(a, b), holds);
    datasets.check("Cycle", Mode::both, cycle(range("a", 1, 4), b), holds);
    datasets.check("Pairwise", Mode::both, pairwise(a, b, make("c", {7, 8})), holds);
    datasets.check("Filter", Mode::both,
                   filter(concat(a, rows({"a=8"})), [](const Row& row) { return row["a"].integer() > 1; }),
                   holds);

    suite.check("Marked", Mode::both, make("a", {-1, 0}), holds)
        .disable("left out", [](const Row& row, std::string_view) { return row["a"].integer() < 0; })
        .expect_failure("zero");
    suite.check("Crash", Mode::both, rows({"a=1"}), [](const Row&, const Random&) { std::abort(); })
        .expect_failure("aborts", {}, Status::crashed);
}

const bool data = register_data_suite("Frozen", define_data);

void build_graph(const Row& row, graph::Graph& graph) {
    const graph::Wire x = graph.input({row["type"].type(), {4, 20}}, generate::spread(1));
    const graph::Wire y = graph::fully_connected(graph, x,
                                                 {.name = "dense",
                                                  .outputs = 10,
                                                  .weights = generate::spread(0.3),
                                                  .bias = generate::spread(1),
                                                  .activation = {{"activation", "relu"}},
                                                  .transpose_weights = false,
                                                  .fast_math = true});
    graph.add({"softmax", "SoftmaxLayer", {{"input", y.reshaped({8, 5})}}, {{"beta", 2}}});
}

const bool graphs = register_data_suite("FrozenGraph", [](Suite& suite) {
    suite.check_graph("Classifier", Mode::both, make("type", {f32}), build_graph);
});

}  // namespace
