#include "assay/reference/common/outputs.hpp"
#include "assay/reference/reductions/folds.hpp"
#include "assay/reference/reductions/line_fills.hpp"

namespace assay::reference {
namespace {

const std::vector<DataType> types = floats_and({qasymm8, qasymm8_signed});

Lines lines_of(const Call& call) {
    const Shape& shape = call["input"].shape;
    require(!shape.empty(), "input must not be a scalar");
    const Shape axes = call.integers("axes");
    std::vector<bool> reduced(shape.size(), axes.empty());
    for (const int64_t axis : distinct_axes(axes, reduced.size())) {
        reduced[axis] = true;
    }
    return {shape, reduced};
}

bool selects(const std::string& operation) {
    return operation == "min" || operation == "max";
}

std::vector<Shape> shapes(const Call& call) {
    const std::string& operation = call.word("operation");
    require_type(call["input"], types);
    require_one_type(call);
    require(is_float(call["input"].type) || selects(operation) || operation == "sum" || operation == "mean",
            "the 8-bit types have no " + operation);
    return {lines_of(call).reduced_shape(call.flag("keepdims"))};
}

/// However long the line, no partial product of these leaves the range.
std::vector<Fill> factors(const LineFills& make, double length) {
    const double reach = std::min(0.5, 4 / length);
    const auto near_one = [reach](const Random& line, int64_t k) {
        return line.sign(k) * line.uniform(k, 1 - reach, 1 + reach);
    };
    const auto power = [share = std::min(0.5, 4 / length)](const Random& line, int64_t k) {
        const double draw = line.uniform(k);
        return line.sign(k) * (draw < share ? 2 : draw < 2 * share ? 0.5 : 1);
    };
    return {make.by_line("near-one", near_one), make.by_line("powers-of-two", power)};
}

/// Each tiny term vanishes in a sum that rounds to nearest, and costs a whole ULP in one that truncates. The
/// last term takes away the first, so that this shows even in a narrower output.
Fill absorbed(const LineFills& make, int64_t length) {
    return make.by_line("absorbed", [length](const Random& line, int64_t k) {
        const double large = line.sign(0) * line.uniform(0, 17000, 30000);
        return k == 0 ? large : k == length - 1 ? -large : -line.sign(0) * 0x1p-14;
    });
}

/// Each line has a level of its own, so that even short ones give enough different sums for statistics.
Fill levels(const LineFills& make, const TypeInfo& type) {
    Fill fill = make.by_line("levels", [&type](const Random& line, int64_t k) {
        return line.uniform(0, type.lowest, type.highest - 16) + line.uniform(k + 1, 0, 16);
    });
    fill.is_smooth = true;
    return fill;
}

std::vector<Fill> fills(const Call& call, const Profile& profile) {
    const Lines lines = lines_of(call);
    const LineFills make(call, profile, lines);
    std::vector<Fill> all = make.common();
    const std::string& operation = call.word("operation");
    if (operation == "product") {
        const std::vector<Fill> more = factors(make, static_cast<double>(lines.length()));
        all.insert(all.begin(), more.begin(), more.end());
    } else if (selects(operation)) {
        all.push_back(make.near_ties());
    } else if (is_float(call["input"].type)) {
        all.insert(all.end(), {make.exact(), absorbed(make, lines.length())});
    } else {
        all.push_back(levels(make, info(call["input"].type)));
    }
    return all;
}

Bounded reduced(const Evaluation& given, const Folds& folds, const std::string& operation,
                Lines::Terms line) {
    if (selects(operation)) {
        return operation == "min" ? Folds::least(line) : Folds::greatest(line);
    }
    if (operation == "product") {
        return folds.product(line);
    }
    if (operation == "sum_square" || operation == "l2") {
        const Bounded squares = folds.sum_of_squares(line);
        return operation == "l2" ? given.arithmetic.apply(Math::sqrt, squares) : squares;
    }
    const Bounded sum = operation == "l1" ? folds.sum(each_term(line, Arithmetic::abs)) : folds.sum(line);
    return operation == "mean" ? folds.average(sum, std::ssize(line)) : sum;
}

std::vector<Expected> evaluate(const Evaluation& given) {
    const Folds folds(given);
    const std::string& operation = given.call.word("operation");
    return outputs(lines_of(given.call).reduce(given, [&](Lines::Terms line) {
        return reduced(given, folds, operation, line);
    }));
}

const bool registered = register_specification({
    .name = "ReductionOperation",
    .types = types,
    .attributes = {Parameter::word("operation",
                                   {"sum", "mean", "product", "min", "max", "sum_square", "l1", "l2"}),
                   Parameter::integers("axes", Shape{}), Parameter::flag("keepdims", true)},
    .shapes = shapes,
    .fills = fills,
    .evaluate = evaluate,
    .inputs = {{"input", "any shape"}},
    .outputs = {{"output", "as input, with 1 for each of axes or without them"}},
});

}  // namespace
}  // namespace assay::reference
