#include "assay/formats/tensors/element_type.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "assay/framework/check/diagnosis.hpp"
#include "assay/framework/numeric/formats.hpp"

namespace assay::formats {
namespace {

using Kind = ElementType::Kind;

constexpr FloatFormat f64_format{53, DBL_MIN, DBL_MAX};

template <class Bits>
Exact value_of(Bits bits, Kind kind) {
    switch (kind) {
        case Kind::boolean: return bits != 0;
        case Kind::signed_integer: return static_cast<std::make_signed_t<Bits>>(bits);
        case Kind::unsigned_integer: return bits;
        case Kind::floating: break;
    }
    if constexpr (sizeof bits == 8) {
        return std::bit_cast<double>(bits);
    } else if constexpr (sizeof bits == 4) {
        return std::bit_cast<float>(bits);
    } else {
        return codec::Half::decode(bits);
    }
}

template <class Bits>
void decode_as(const ElementType& type, const uint8_t* bytes, std::span<Exact> values) {
    const bool swaps = type.big_endian != (std::endian::native == std::endian::big);
    for (Exact& value : values) {
        Bits bits = 0;
        std::memcpy(&bits, bytes, sizeof bits);
        bytes += sizeof bits;
        if (swaps) {
            bits = static_cast<Bits>(__builtin_bswap64(bits) >> (64 - 8 * sizeof bits));
        }
        value = value_of(bits, type.kind);
    }
}

}  // namespace

std::string ElementType::name() const {
    constexpr std::array words{"bool", "int", "uint", "float"};
    return words.at(static_cast<size_t>(kind)) + (kind == Kind::boolean ? "" : std::to_string(8 * size));
}

void ElementType::decode(const uint8_t* bytes, std::span<Exact> values) const {
    switch (size) {
        case 1: return decode_as<uint8_t>(*this, bytes, values);
        case 2: return decode_as<uint16_t>(*this, bytes, values);
        case 4: return decode_as<uint32_t>(*this, bytes, values);
        default: return decode_as<uint64_t>(*this, bytes, values);
    }
}

double ElementType::ulp(double value) const {
    if (kind != Kind::floating) {
        return 1;
    }
    return (size == 2 ? f16_format : size == 4 ? f32_format : f64_format).ulp(value);
}

std::string ElementType::text(Exact value) const {
    if (kind != Kind::floating) {
        return value < 0 ? std::to_string(static_cast<int64_t>(value))
                         : std::to_string(static_cast<uint64_t>(value));
    }
    const auto real = static_cast<double>(value);
    return size == 8 ? fmt::format("{}", real) : number_text(real, size == 2 ? f16 : f32);
}

}  // namespace assay::formats
