#include <set>

#include "assay/framework/core/interrupt.hpp"
#include "assay/reference/common/forms.hpp"
#include "assay/reference/common/outputs.hpp"
#include "assay/reference/reductions/folds.hpp"
#include "assay/reference/reductions/line_fills.hpp"

namespace assay::reference {
namespace {

using namespace generate;

const std::vector<DataType> types = floats_and({qasymm8, qasymm8_signed});

std::vector<Shape> shapes(const Call& call) {
    require_type(call["input"], types);
    require_one_type(call);
    named_axis(call);
    require(call.real("beta") > 0, "beta must be positive");
    return {call["input"].shape};
}

std::vector<Fill> fills(const Call& call, const Profile& profile) {
    const LineFills make(call, profile, Lines::along_named_axis(call));
    std::vector<Fill> all = make.common();
    all.push_back(make.near_ties());
    if (is_float(call["input"].type)) {
        const double mask = profile.keeps_non_finite ? -infinity : -10000;
        all.insert(all.end(), {make.offset(), LineFills::of_input("beyond-exp", spread(128)),
                               LineFills::of_input("masked", sprinkle(spread(8), one_of({mask}), 0.4))});
    }
    // The sum is large, and divides the error of each small power.
    make.add_underflowing(all, spread(0.25), uniform(-96, -92));
    return all;
}

/// beta (x - peak), or beta x - beta peak.
std::vector<Bounded> exponents_of(const Evaluation& given, Lines::Terms line) {
    const Arithmetic& ar = given.arithmetic;
    const Bounded beta = ar.round(given.call.real("beta"));
    Bounded peak = Folds::greatest(line);
    if (peak.is_nan() && !peak.is_anything()) {
        // The sum is NaN even if the maximum passes over it.
        peak = not_a_number;
    }
    const Bounded scaled_peak = ar.mul(beta, peak);
    return each_term(line, [&](const Bounded& x) {
        return or_where_finite(ar.mul(beta, ar.sub(x, peak)), ar.sub(ar.mul(beta, x), scaled_peak));
    });
}

// A one-pass sum is multiplied by exp(old - new) whenever its running maximum grows. A term meets fewer such
// factors than the line has different values, and their exponents add up to no more than its own.
Bounded sum_of_powers(const Evaluation& given, Lines::Terms exponents, std::vector<Bounded> powers) {
    const Folds folds(given);
    std::set<double> different;
    for (const Bounded& t : exponents) {
        throw_if_interrupted();
        different.insert(t.is_nan() ? 0 : t.value);
    }
    const Accuracy& exp = given.profile.accuracy(Math::exp);
    const double u = given.arithmetic.roundoff();
    const double per_factor = std::max(2 * u * exp.ulps, exp.absolute) + u + folds.accumulator().roundoff();
    const double per_exponent = 2 * u * (1 + exp.ulps_per_x);
    for (size_t k = 0; k < powers.size(); ++k) {
        throw_if_interrupted();
        const double exponent = std::min(std::abs(exponents[k].value), 128.0);
        const double drift =
            std::exp(static_cast<double>(different.size() - 1) * per_factor + exponent * per_exponent);
        if (Bounded& power = powers[k]; !power.is_nan() && !power.is_anything()) {
            power = {power.value, std::max(power.low, 0.0) / drift, power.high * drift};
        }
    }
    return folds.sum(powers);
}

template <bool IsLog>
std::vector<Expected> evaluate(const Evaluation& given) {
    const Arithmetic& ar = given.arithmetic;
    return outputs(
        Lines::along_named_axis(given.call).map(given, [&](std::span<Bounded> line, auto /*indices*/) {
            const std::vector<Bounded> exponents = exponents_of(given, line);
            const std::vector<Bounded> powers =
                each_term(exponents, [&](const Bounded& t) { return ar.apply(Math::exp, t); });
            const Bounded sum = sum_of_powers(given, exponents, powers);
            const Bounded log_sum = ar.apply(Math::log, sum);
            for (size_t k = 0; k < line.size(); ++k) {
                throw_if_interrupted();
                line[k] = IsLog ? ar.sub(exponents[k], log_sum) : ar.div(powers[k], sum);
            }
        }));
}

template <bool IsLog>
bool register_softmax(const std::string& name) {
    return register_specification({
        .name = name,
        .types = types,
        .attributes = {Parameter::integer("axis", -1), Parameter::real("beta", 1.0F)},
        .shapes = shapes,
        .fills = fills,
        .evaluate = evaluate<IsLog>,
        .inputs = {{"input", "any shape"}},
        .outputs = {{"output", "as input"}},
    });
}

const bool registered = register_softmax<false>("SoftmaxLayer") && register_softmax<true>("LogSoftmaxLayer");

}  // namespace
}  // namespace assay::reference
