// What a conversion may give, by the specifications.
#pragma once

#include "assay/framework/numeric/formats.hpp"
#include "assay/tools/qualify/suites/conversions/call.hpp"

namespace assay::driver::conversions {

enum class Rounding { nearest_even, toward_zero, up, down };

double round_to_integer(double x, Rounding rounding);
/// As IEEE 754 has it, overflow and the sign of zero included.
double round_to_format(double x, const FloatFormat& format, Rounding rounding);

/// Subnormal operands of this format may also count as zero, of either sign.
Definition flushing_inputs(Definition exact, const FloatFormat& format);

// OpenCL.

Definition float_to_integer(DataType to, Rounding rounding, bool saturates);
Definition integer_to_integer(DataType to, bool saturates);
/// Any one of `roundings` will do. If it `may_flush`, so will zero for what is subnormal before rounding.
Definition to_float(DataType to, std::vector<Rounding> roundings, bool may_flush);

// GLSL ES, where rounding may go either way, subnormals may be flushed, and no sign is asked of a zero.

/// The floats next to x, or x itself.
Allowed as_highp(double x);
/// The halves that x may become on its way through a mediump float of the least range and precision.
Allowed as_mediump(double x);
/// round(clamp(x) * greatest(to)), with each step rounded to `precision`.
Allowed packed_norm(double x, DataType to, const FloatFormat& precision);
/// What dEQP accepts of a highp x: one step from the nearest.
Allowed packed_norm_in_deqp(double x, DataType to);
/// clamp(x / greatest(from)), with the 2.5 ULP of a division.
Allowed unpacked_norm(double x, DataType from, const FloatFormat& precision);

}  // namespace assay::driver::conversions
