#pragma once

using Halves = uint16_t __attribute__((vector_size(lanes * sizeof(uint16_t))));

/// What turns the exponent field of a half into that of a double.
inline constexpr uint64_t rebias = uint64_t{1023 - 15} << 52;

inline void widen_f32(const uint8_t* stored, std::span<double> values) {
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) {
        store(widened(load<NarrowFloats>(stored + at * sizeof(float))), &values[at]);
    }
    for (; at < values.size(); ++at) {
        values[at] = load<float>(stored + at * sizeof(float));
    }
}

inline void narrow_f32(std::span<const double> values, uint8_t* stored) {
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) {
        store(__builtin_convertvector(load<Doubles>(&values[at]), NarrowFloats), stored + at * sizeof(float));
    }
    for (; at < values.size(); ++at) {
        store(static_cast<float>(values[at]), stored + at * sizeof(float));
    }
}

inline Doubles from_halves(Words halves) {
    const auto as_if_normal = bits_as<Doubles>(((halves & 0x7fff) << 42) + rebias);
    Doubles size = as_if_normal < 0x1p-14 ? as_if_normal + as_if_normal - 0x1p-14 : as_if_normal;
    size = as_if_normal == 0x1p16 ? each_lane(infinity) : size;
    size = as_if_normal > 0x1p16 ? each_lane(not_a_number) : size;
    return bits_as<Doubles>(bits_as<Words>(size) | halves >> 15 << 63);
}

inline Words to_halves(Doubles values) {
    const Doubles gap = binades_within(values, each_lane(f16_format.min_normal), each_lane(f16_format.max));
    const Doubles size = rounded(magnitudes(values), gap * 0x1p-10);
    // The last bit of 2^28 is worth 2^-24, the smallest half.
    Words halves = size < f16_format.min_normal ? bits_as<Words>(size + 0x1p28) & 0x3ff
                                                : (bits_as<Words>(size) - rebias) >> 42;
    halves = size <= f16_format.max ? halves : size > f16_format.max ? Words{} + 0x7c00 : Words{} + 0x7e00;
    return halves | bits_as<Words>(values) >> 63 << 15;
}

inline void widen_f16(const uint8_t* stored, std::span<double> values) {
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) {
        store(from_halves(__builtin_convertvector(load<Halves>(stored + at * sizeof(uint16_t)), Words)),
              &values[at]);
    }
    for (; at < values.size(); ++at) {
        values[at] = half_to_double(load<uint16_t>(stored + at * sizeof(uint16_t)));
    }
}

inline void narrow_f16(std::span<const double> values, uint8_t* stored) {
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) {
        store(__builtin_convertvector(to_halves(load<Doubles>(&values[at])), Halves),
              stored + at * sizeof(uint16_t));
    }
    for (; at < values.size(); ++at) {
        store(double_to_half(values[at]), stored + at * sizeof(uint16_t));
    }
}
