// The integer functions, computed in more bits than any of them needs.
#pragma once

#include <optional>

#include "assay/tools/qualify/suites/conversions/call.hpp"

namespace assay::driver::conversions {

__extension__ using Wide = __int128;

/// The operands of a function, and the type of the first.
struct Integers {
    DataType type;
    Wide a = 0;
    Wide b = 0;
    Wide c = 0;
    Wide d = 0;
};

/// Nothing where the result is left open.
using Result = std::optional<Wide>;
using Arithmetic = Result (*)(const Integers&);

/// Allows the one value of `result` that has the low bits of what `arithmetic` gives.
Definition exactly(Arithmetic arithmetic, DataType operand, DataType result);

Wide saturated(Wide value, DataType type);

Result low_product(const Integers& x);
Result high_product(const Integers& x);
Result high_product_plus(const Integers& x);
Result saturated_product_plus(const Integers& x);
/// Of operands that have 24 bits, where the product and the sum fit the type.
Result product_24_plus(const Integers& x);
Result saturated_sum(const Integers& x);
Result saturated_difference(const Integers& x);
Result half_sum(const Integers& x);
Result rounded_half_sum(const Integers& x);
/// |a - b|, and |a| where there is no b.
Result distance(const Integers& x);
Result minimum(const Integers& x);
Result maximum(const Integers& x);
Result clamped(const Integers& x);
/// Toward zero.
Result quotient(const Integers& x);
Result remainder(const Integers& x);

// Counts are taken modulo the type's bits.

Result shifted_left(const Integers& x);
Result shifted_right(const Integers& x);
Result rotated(const Integers& x);

Result leading_zeros(const Integers& x);
/// The highest bit that differs from the sign, or -1.
Result highest_bit(const Integers& x);
/// The c bits of a from bit b on.
Result extracted(const Integers& x);
/// a, with the low d bits of b from bit c on.
Result inserted(const Integers& x);

}  // namespace assay::driver::conversions
