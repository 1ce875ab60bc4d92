// What a script must leave in a buffer, in a form that a stand-alone program can check too.
#pragma once

#include <cstring>
#include <string>
#include <type_traits>

#include "assay/framework/device/script.hpp"
#include "assay/framework/numeric/formats.hpp"

namespace assay::driver {

using DataType::u16, DataType::u32;

// An element here is an integer or a float of at most 32 bits.

inline size_t size_of(DataType element) {
    return info(element).bits / 8;
}
inline bool is_wide_float(DataType element) {
    return is_float(element) && !is_narrow(element);
}
inline uint32_t bits_of(double value, DataType element) {
    return static_cast<uint32_t>(info(element).encode(value));
}
inline double value_of(uint32_t bits, DataType element) {
    return info(element).decode(bits);
}
/// "0x3f800000 (1)".
std::string element_text(uint32_t bits, DataType element);

/// For each element that is checked, the bit patterns that it may have. Elements are added in rising order,
/// and several calls for one element allow more.
class Wanted {
public:
    /// Both ends are included.
    struct Range {
        size_t index;
        uint32_t low;
        uint32_t high;
    };
    struct Miss {
        size_t index;
        uint32_t bits;
    };

    Wanted(const Script::Argument& buffer, DataType element) : buffer_(buffer.value), element_(element) {}

    /// These very values, from the buffer's start.
    template <class Integer>
    static Wanted exactly(const Script::Argument& buffer, const std::vector<Integer>& values) {
        static_assert(std::is_integral_v<Integer> && sizeof(Integer) <= sizeof(uint32_t));
        constexpr std::array<std::array<DataType, 2>, 3> types{{{u8, s8}, {u16, s16}, {u32, s32}}};
        Wanted wanted(buffer, types[sizeof(Integer) / 2][std::is_signed_v<Integer> ? 1 : 0]);
        for (size_t index = 0; index < values.size(); ++index) {
            wanted.allow_bits(index, static_cast<std::make_unsigned_t<Integer>>(values[index]));
        }
        return wanted;
    }

    /// Bits beyond the element's are dropped, so a negative integer may be given as it is.
    void allow_bits(size_t index, uint32_t bits) { allow_bits(index, bits, bits); }
    void allow_bits(size_t index, uint32_t low, uint32_t high);
    /// The floats from `low` to `high`, both of which the type holds. -0 lies below +0.
    void allow_floats(size_t index, double low, double high);
    void allow_nan(size_t index);

    size_t buffer() const { return buffer_; }
    DataType element() const { return element_; }
    const std::vector<Range>& ranges() const { return ranges_; }

    /// `results` are those of the script.
    std::vector<Miss> misses(const std::vector<Bytes>& results) const;
    /// "0x3f800000 (1) to 0x3f800003 (1.00000036) or NaN".
    std::string allowed_text(size_t index) const;

private:
    size_t buffer_;
    DataType element_;
    std::vector<Range> ranges_;
};

/// A buffer's bytes as elements.
template <class Value>
std::vector<Value> elements_of(const Bytes& bytes) {
    std::vector<Value> values(bytes.size() / sizeof(Value));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
    return values;
}

}  // namespace assay::driver
