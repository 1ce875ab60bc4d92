// What fills and bounds ask of a float format beyond its row in the table.
#pragma once

#include "assay/framework/spec/profile.hpp"

namespace assay::reference {

/// Whether it has the exponents of F32, so that data must be as large and as tiny as F32's to reach its ends.
inline bool has_wide_range(DataType type) {
    return format_of(type).min_normal <= f32_format.min_normal;
}

/// That of its smallest normal value.
inline int least_exponent(DataType type) {
    return std::ilogb(format_of(type).min_normal);
}

/// How many bits of an accumulator the product of two values leaves unused, if so many that their sums are
/// seldom rounded. Otherwise 0.
inline int spare_bits(DataType type, DataType accumulator) {
    const int unused = format_of(accumulator).bits - 2 * format_of(type).bits;
    return unused > 4 ? unused : 0;
}

/// The narrower of the formats in which an operator on `type` may sum, and may do all else.
inline DataType narrowest_allowed(const Profile& profile, DataType type) {
    return is_narrow(profile.arithmetic(type)) ? profile.arithmetic(type) : profile.accumulator(type);
}

}  // namespace assay::reference
