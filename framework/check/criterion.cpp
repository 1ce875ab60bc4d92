#include "assay/framework/check/criterion.hpp"

#include <stdexcept>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/numeric/generators.hpp"
#include "assay/framework/numeric/vector/loops.hpp"

namespace assay {
namespace {

void to_steps(std::vector<Bounded>& elements, const TensorDesc& output, double slack) {
    const TypeInfo& type = info(output.type);
    for (int64_t i = 0; i < std::ssize(elements); ++i) {
        throw_if_interrupted();
        Bounded& element = elements[i];
        const double scale = output.scale_at(i);
        const auto steps = [&](double real, double change) {
            return std::clamp(real / scale + output.quantization.zero_point + change, type.lowest,
                              type.highest);
        };
        element = element.is_nan() ? Bounded(0, type.lowest, type.highest)
                                   : Bounded(steps(element.value, 0), steps(element.low, -slack),
                                             steps(element.high, slack));
    }
}

}  // namespace

Criterion::Criterion(TensorDesc output, Expected expected, const Profile& profile, bool requantized)
    : output_(std::move(output)),
      expected_(std::move(expected)),
      to_nearest_(profile.rounds_to_nearest),
      flushes_(profile.flushes(output_.type)),
      keeps_non_finite_(profile.keeps_non_finite) {
    if ((expected_.bits ? expected_.bits->count() : std::ssize(expected_.elements)) != output_.count()) {
        throw std::logic_error("the reference gave the wrong number of elements");
    }
    if (is_float(output_.type)) {
        return;
    }
    const double slack = requantized && is_quantized(output_.type) ? profile.requantize_error : 0;
    unbiased_slack_ = std::max(0.0, slack - profile.requantize_bias);
    expected_.noise.clear();
    to_steps(expected_.elements, output_, slack);
}

Criterion::Criterion(const Tensor& expected, const Tolerance& tolerance)
    : output_(expected.desc()), is_stated_(true), allowed_misses_(tolerance.misses) {
    expected_ = Evaluation::each(expected.count(), [&](int64_t index) {
        const double value = expected.stored(index);
        // A finite value is never matched by an infinity, however wide the tolerance.
        return Bounded(value).widened(std::min(tolerance.allowed(value, output_.type), 0x1p1000));
    });
}

// Rounding is monotonic, so a result inside the interval is stored between the roundings of its ends.
Accepted Criterion::accepted(int64_t index) const {
    const Bounded& bounded = element(index);
    const bool nan = bounded.is_nan() || bounded.is_anything();
    if (is_stated_) {
        return {bounded.low, bounded.high, nan};
    }
    if (!is_float(output_.type)) {
        return {std::ceil(bounded.low - 0.5), std::floor(bounded.high + 0.5), false};
    }
    const FloatFormat& format = format_of(output_.type);
    if (!keeps_non_finite_ && (nan || bounded.magnitude() > format.max)) {
        return {-infinity, infinity, true};
    }
    const Bounded ends = flushes_ ? bounded.or_flushed(format) : bounded;
    return to_nearest_ ? Accepted{format.nearest(ends.low), format.nearest(ends.high), nan}
                       : Accepted{format.down(ends.low), format.up(ends.high), nan};
}

double Criterion::rounding(double value) const {
    if (is_stated_) {
        return 0;
    }
    if (!is_float(output_.type)) {
        return 0.5;
    }
    const FloatFormat& format = format_of(output_.type);
    if (flushes_ && std::abs(value) < format.min_normal) {
        return format.min_normal;
    }
    return format.ulp(value) * (to_nearest_ ? 0.5 : 1);
}

Screen Criterion::screen() const {
    if (is_stated_ || !is_float(output_.type)) {
        return {.step = is_stated_ ? 0.0 : 1.0};
    }
    const FloatFormat& format = format_of(output_.type);
    return {format.min_normal, format.max, format.ulp(1), to_nearest_ ? 0.5 : 1};
}

Tensor Criterion::nearest() const {
    Tensor values(expected_.bits ? expected_.bits->desc() : output_);
    if (expected_.bits) {
        // Unlike a copy, new memory gives way to a signal while its pages are mapped.
        values.bytes() = expected_.bits->bytes();
        return values;
    }
    generate::each([this](int64_t index, const Random&) { return element(index).value; })(values, Random(0));
    return values;
}

}  // namespace assay
