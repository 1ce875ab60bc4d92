#include "assay/tools/qualify/suites/math/judge.hpp"

#include "assay/tools/qualify/suites/math/khronos.hpp"
#include "assay/tools/qualify/suites/math/references.hpp"

namespace assay::driver::math {
namespace {

template <class Predicate>
bool any_of(const Arguments& at, Predicate predicate) {
    return std::any_of(at.begin(), at.end(), predicate);
}

bool is_not_finite(double value) {
    return !std::isfinite(value);
}

bool is_special(double value) {
    return value == 0 || !std::isfinite(value);
}

bool is_prescribed(const Rules& rules, const Arguments& at, double truth) {
    const bool is_plain = truth == 0 || std::abs(truth) == 1 || truth == 2;
    if (rules.language == Language::glsl) {
        return false;
    }
    switch (rules.function.prescribed) {
        case Prescribed::as_in_c99: return is_plain && (any_of(at, is_special) || (at[0] == 1 && truth == 0));
        case Prescribed::as_for_pow: return is_plain && (any_of(at, is_special) || at[0] == 1);
        case Prescribed::beside_a_zero: return at[0] == 0 || at[1] == 0;
        case Prescribed::at_infinities: return is_plain && std::isinf(at[0]);
        default: return false;
    }
}

bool is_promised(const Rules& rules, const Arguments& at, double truth, double limit) {
    if (rules.language == Language::glsl) {
        // An infinity that comes from uintBitsToFloat, as in a sweep of one argument, is unspecified.
        const bool takes_infinities = limit == correctly_rounded && rules.function.arity() > 1;
        return !std::isnan(truth) &&
               !any_of(at, [&](double x) { return std::isnan(x) || (std::isinf(x) && !takes_infinities); });
    }
    if (rules.function.prescribed == Prescribed::nowhere_and_open_at_minus_zero && truth == -infinity) {
        return false;
    }
    return rules.has_non_finite || (!any_of(at, is_not_finite) && std::abs(truth) <= rules.format().max);
}

void round_correctly(const Rules& rules, Target& target) {
    const FloatFormat& format = rules.format();
    const double truth = target.truth;
    if (rules.rounding == Rounding::nearest) {
        // Half operations may be done in single precision, and then fma rounds twice.
        const double twice = format.nearest(f32_format.nearest(truth));
        target.low = std::min(format.nearest(truth), twice);
        target.high = std::max(format.nearest(truth), twice);
        return;
    }
    const double inward = std::copysign(format.down(std::abs(truth)), truth);
    const double outward =
        rules.rounding == Rounding::open ? std::copysign(format.up(std::abs(truth)), truth) : inward;
    target.low = std::min(inward, outward);
    target.high = std::max(inward, outward);
    target.limit = 1;
}

Target target_of(const Rules& rules, const Arguments& at, double truth) {
    // What is no pole has only overflowed the reference.
    if (std::isinf(truth) && !any_of(at, is_special) && std::abs(at[0]) != 1) {
        truth = std::copysign(0x1p600, truth);
    }
    Target target{.truth = truth};
    const double limit = rules.limit(at, truth);
    target.or_zero = rules.may_flush && rules.format().is_subnormal(truth);
    if (std::isnan(limit) || !is_promised(rules, at, truth, limit)) {
        return target;
    }
    target.limit = limit;
    target.is_prescribed = !std::isfinite(truth) || is_prescribed(rules, at, truth);
    if (target.is_prescribed) {
        target.low = target.high = truth;
    } else if (limit == correctly_rounded) {
        round_correctly(rules, target);
    } else {
        const Target near = within(rules, truth, limit, rules.ulp(truth));
        target.low = near.low;
        target.high = near.high;
    }
    const bool has_error = !target.is_prescribed && limit != correctly_rounded;
    const bool reaches_subnormals =
        rules.format().is_subnormal(target.low) || rules.format().is_subnormal(target.high);
    target.or_zero = target.or_zero || (target.reaches_zero() && (has_error || rules.any_zero_will_do)) ||
                     (reaches_subnormals && rules.may_flush);
    return target;
}

/// x * y + z with the product rounded first.
template <class Visit>
void each_unfused_target(const Rules& rules, const Arguments& at, const Visit& visit) {
    const Target product = target_of(rules, {at[0], at[1], 1}, at[0] * at[1]);
    const auto visit_sum = [&](double rounded) {
        visit(target_of(rules, {rounded, 1, at[2]}, reference::add(rounded, at[2])));
    };
    visit_sum(product.low);
    visit_sum(product.high);
    if (product.or_zero) {
        visit_sum(0.0);
        visit_sum(-0.0);
    }
}

/// The arguments as they are come first, and then with every choice of subnormals flushed to either zero.
template <class Visit>
void each_target(const Rules& rules, const Arguments& at, const Visit& visit, size_t first_to_flush = 0) {
    Target target = target_of(rules, at, rules.function.reference(at));
    // After a flush, the undefined sign may be meant to include that of a zero result.
    target.or_zero = target.or_zero || (first_to_flush > 0 && target.truth == 0);
    visit(target);
    if (rules.function.has(may_round_twice)) {
        each_unfused_target(rules, at, visit);
    }
    for (size_t index = first_to_flush; rules.may_flush && index < at.size(); ++index) {
        if (rules.format().is_subnormal(at[index])) {
            for (const double zero : {0.0, -0.0}) {
                Arguments flushed = at;
                flushed[index] = zero;
                each_target(rules, flushed, visit, index + 1);
            }
        }
    }
}

template <class Visit>
void each_khronos_target(const Rules& rules, const Arguments& at, const Visit& visit) {
    if (rules.language == Language::glsl) {
        visit(deqp_target(rules.function, at));
    } else {
        each_target(rules, at, [&](const Target& target) { visit(opencl_cts_target(rules, at, target)); });
    }
}

double error_of(const Rules& rules, double truth, double got) {
    if (got == truth || (std::isnan(got) && std::isnan(truth))) {
        return 0;
    }
    if (!std::isfinite(truth) || std::isnan(got)) {
        return infinity;
    }
    if (std::isinf(got)) {
        got = std::copysign(std::max(beyond(rules.format()), got > 0 ? truth : -truth), got);
    }
    return std::abs(got - truth) / rules.ulp(truth);
}

Verdict verdict_of(const Rules& rules, const Arguments& at, const Target& target, double got) {
    const double error = error_of(rules, target.truth, got);
    if (std::isnan(target.limit)) {
        const bool is_measured = std::isfinite(target.truth) && !any_of(at, is_not_finite);
        return {.error = is_measured && !(got == 0 && target.or_zero) ? error : 0};
    }
    if (target.holds(got)) {
        // Only a flush, an overflow or a second rounding excuses more than the limit.
        return {Breach::none, error > target.limit + slack ? 0 : std::min(error, target.limit), target.limit};
    }
    const auto is_subnormal = [&](double value) { return rules.format().is_subnormal(value); };
    if (any_of(at, is_subnormal) || is_subnormal(rules.format().nearest(target.truth))) {
        return {Breach::subnormal, error, target.limit};
    }
    if (target.is_prescribed || (got == 0 && target.low == 0)) {
        return {Breach::special_value, error, target.limit};
    }
    return {Breach::accuracy, error, target.limit};
}

}  // namespace

Verdict judge(const Rules& rules, const Arguments& at, double got) {
    std::optional<Verdict> best;
    each_target(rules, at, [&](const Target& target) {
        const Verdict verdict = verdict_of(rules, at, target, got);
        if (!best || (verdict.breach == Breach::none &&
                      (best->breach != Breach::none || verdict.error < best->error))) {
            best = verdict;
        }
    });
    if (best->breach != Breach::none) {
        each_khronos_target(rules, at,
                            [&](const Target& target) { best->is_tolerated |= target.holds(got); });
    }
    return *best;
}

void allow(const Rules& rules, Standard standard, const Arguments& at, size_t index, Wanted& wanted) {
    std::vector<Target> written;
    const auto allow_target = [&](const Target& target) {
        if (std::ranges::any_of(written, [&](const Target& each) { return each.covers(target); })) {
            return;
        }
        written.push_back(target);
        if (std::isnan(target.limit)) {
            wanted.allow_bits(index, 0, ~uint32_t{0});
        } else if (std::isnan(target.low)) {
            wanted.allow_nan(index);
        } else {
            wanted.allow_floats(index, target.low, target.high);
        }
        const bool has_both_zeros = std::signbit(target.low) && !std::signbit(target.high);
        if (target.or_zero && !has_both_zeros) {
            wanted.allow_floats(index, -0.0, 0.0);
        }
    };
    // These are the wider ones, and mostly cover the others.
    if (standard == Standard::text_or_khronos) {
        each_khronos_target(rules, at, allow_target);
    }
    each_target(rules, at, allow_target);
}

}  // namespace assay::driver::math
