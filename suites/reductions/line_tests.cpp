#include "assay/suites/reductions/line_tests.hpp"

#include "assay/suites/common/only_fill.hpp"

namespace assay::suites {

using namespace datasets;

void output_maybe_in_place(const Row& row, CallBuilder& call) {
    call.output("output", {.overwrites = row["in_place"].flag() ? "input" : ""});
}

Fixture same_shape_fixture(std::string op) {
    return {std::move(op),
            {Parameter::shape("input"), Parameter::flag("in_place")},
            [](const Row& row, CallBuilder& call) {
                call.input("input", row["input"].shape());
                output_maybe_in_place(row, call);
            }};
}

void check_along_an_axis(Suite& suite, const Dataset& types, const Dataset& options) {
    const Dataset shapes = concat(tail_lines(), long_lines());
    suite.check("RunSmall", Mode::both, combine(types, cycle(shapes, options, memory_layouts())));
    suite.check("RunProduct", Mode::nightly, combine(types, pairwise(shapes, options, memory_layouts())));
    only_fill(suite.check("RunLarge", Mode::nightly, combine(rows({"type=F32"}), huge_lines())),
              "outstanding");
    suite.infers("Configuration", combine(types, rows({"input=2x3x4:axis=-2"})));
}

void check_quantized_bias(Suite& suite, const Dataset& row, const std::string& fill) {
    only_fill(suite.check("Bias", Mode::both, combine(quantized_types(), row)), fill);
}

void refuse_along_an_axis(Suite& suite, const Dataset& types, const Dataset& own) {
    const Dataset common =
        rows({"axis=3", "axis=-4", "input.shape=scalar", "output.shape=2x4x3", "output.type=S16"});
    suite.refuses("Refuse", combine(types, rows({"input=2x3x4"}), concat(common, own)));
}

}  // namespace assay::suites
