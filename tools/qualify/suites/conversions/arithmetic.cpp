#include "assay/tools/qualify/suites/conversions/arithmetic.hpp"

#include <algorithm>
#include <bit>

namespace assay::driver::conversions {
namespace {

Wide ones(Wide count) {
    return (Wide{1} << count) - 1;
}

Wide pattern(const Integers& x) {
    return x.a & ones(bit_count(x.type));
}

Wide shift_count(const Integers& x) {
    return x.b & (bit_count(x.type) - 1);
}

Wide bits_needed(Wide value) {
    return std::bit_width(static_cast<uint64_t>(value));
}

Result if_it_fits(Wide value, DataType type) {
    return value == saturated(value, type) ? Result(value) : std::nullopt;
}

bool is_field(Wide offset, Wide bits, DataType type) {
    return offset >= 0 && bits >= 0 && offset + bits <= bit_count(type);
}

}  // namespace

Definition exactly(Arithmetic arithmetic, DataType operand, DataType result) {
    return [=](const Values& values) -> Allowed {
        const auto at = [&](size_t index) { return static_cast<int64_t>(values[index]); };
        const Result value = arithmetic({operand, at(0), at(1), at(2), at(3)});
        if (!value) {
            return {};
        }
        return {static_cast<double>(wrapped(static_cast<int64_t>(*value), result))};
    };
}

Wide saturated(Wide value, DataType type) {
    return std::clamp<Wide>(value, least(type), greatest(type));
}

Result low_product(const Integers& x) {
    return x.a * x.b;
}

Result high_product(const Integers& x) {
    return x.a * x.b >> bit_count(x.type);
}

Result high_product_plus(const Integers& x) {
    const Wide sum = (x.a * x.b >> bit_count(x.type)) + x.c;
    return is_signed_integer(x.type) ? if_it_fits(sum, x.type) : sum;
}

Result saturated_product_plus(const Integers& x) {
    return saturated(x.a * x.b + x.c, x.type);
}

Result product_24_plus(const Integers& x) {
    const bool is_defined =
        if_it_fits(x.a * 256, x.type) && if_it_fits(x.b * 256, x.type) && if_it_fits(x.a * x.b, x.type);
    return is_defined ? if_it_fits(x.a * x.b + x.c, x.type) : std::nullopt;
}

Result saturated_sum(const Integers& x) {
    return saturated(x.a + x.b, x.type);
}

Result saturated_difference(const Integers& x) {
    return saturated(x.a - x.b, x.type);
}

Result half_sum(const Integers& x) {
    return (x.a + x.b) >> 1;
}

Result rounded_half_sum(const Integers& x) {
    return (x.a + x.b + 1) >> 1;
}

Result distance(const Integers& x) {
    return std::max(x.a, x.b) - std::min(x.a, x.b);
}

Result minimum(const Integers& x) {
    return std::min(x.a, x.b);
}

Result maximum(const Integers& x) {
    return std::max(x.a, x.b);
}

Result clamped(const Integers& x) {
    return x.b <= x.c ? Result(std::clamp(x.a, x.b, x.c)) : std::nullopt;
}

Result quotient(const Integers& x) {
    return x.b != 0 ? if_it_fits(x.a / x.b, x.type) : std::nullopt;
}

Result remainder(const Integers& x) {
    return quotient(x) ? Result(x.a % x.b) : std::nullopt;
}

Result shifted_left(const Integers& x) {
    return pattern(x) << shift_count(x);
}

Result shifted_right(const Integers& x) {
    return x.a >> shift_count(x);
}

Result rotated(const Integers& x) {
    const Wide shifted = pattern(x) << shift_count(x);
    return shifted | shifted >> bit_count(x.type);
}

Result leading_zeros(const Integers& x) {
    return bit_count(x.type) - bits_needed(pattern(x));
}

Result highest_bit(const Integers& x) {
    return bits_needed(x.a < 0 ? ~x.a : x.a) - 1;
}

Result extracted(const Integers& x) {
    if (!is_field(x.b, x.c, x.type)) {
        return std::nullopt;
    }
    const Wide field = x.a >> x.b & ones(x.c);
    const bool is_negative = is_signed_integer(x.type) && field > ones(x.c) / 2;
    return is_negative ? field - ones(x.c) - 1 : field;
}

Result inserted(const Integers& x) {
    if (!is_field(x.c, x.d, x.type)) {
        return std::nullopt;
    }
    return (x.a & ~(ones(x.d) << x.c)) | (x.b & ones(x.d)) << x.c;
}

}  // namespace assay::driver::conversions
