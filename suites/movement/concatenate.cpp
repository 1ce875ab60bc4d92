#include "assay/framework/core/error.hpp"
#include "assay/suites/common/registration.hpp"
#include "assay/suites/movement/moves.hpp"

namespace assay::suites {
namespace {

void build(const Row& row, CallBuilder& call) {
    Shape shape = row["input"].shape();
    const Shape sizes = row["sizes"].shape();
    if (sizes.empty()) {
        throw InputError("sizes: there must be at least one input");
    }
    const int64_t given = row["axis"].integer();
    const int64_t axis = given < 0 ? given + std::ssize(shape) : given;
    OperandOptions options;
    for (size_t i = 0; i < sizes.size(); ++i) {
        // Any other axis is for the specification to refuse.
        if (axis >= 0 && axis < std::ssize(shape)) {
            shape[axis] = sizes[i];
        }
        options.quantization = call.input("input" + std::to_string(i + 1), shape, options).quantization;
    }
    call.output("output", options);
}

void define(Suite& suite) {
    define_moves(
        suite,
        {.small =
             rows({"input=3x1:sizes=17x4:axis=1", "input=1x19:sizes=2x3",
                   "input=2x3x1:sizes=1x3x7x16:axis=-1", "input=2x1x9:sizes=3x1x2:axis=1",
                   "input=1:sizes=15x33", "input=3x3x3:sizes=3x3:axis=-2", "input=2x2x1x3x4:sizes=2x1:axis=2",
                   "input=2x1:sizes=8:axis=1", "input=1x2x5:sizes=1x1x1:axis=-3",
                   "input=3x1:sizes=1x1x1x1x1x1x1x1x1x2:axis=1", "input=2x3x2x1:sizes=8x9:axis=3"}),
         .large = rows({"input=70001x1:sizes=1x2:axis=1", "input=1x1x28x28:sizes=64x128x32x32:axis=1"}),
         .invalid = combine(rows({"input=3x4:sizes=3x3"}), rows({"axis=2", "axis=-3", "input2.shape=3x5",
                                                                 "input2.shape=3x4x1", "input2.type=S16"}))});
    suite.refuses("Refuse",
                  rows({"type=QASYMM8:input=3x4:sizes=3x3:input2.quant=0.5_10:output.quant=0.5_10"}));
}

const bool registered = register_built_in(
    {"Concatenate", {Parameter::shape("input"), Parameter::integers("sizes")}, build}, define);

}  // namespace
}  // namespace assay::suites
