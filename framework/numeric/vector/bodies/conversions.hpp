#pragma once

/// How a float type is stored: one element, and one for each lane.
struct F32 {
    using One = float;
    using Many = NarrowFloats;

    static double decode(One stored) { return stored; }
    static One encode(double value) { return static_cast<float>(value); }
    static Doubles decode(Many stored) { return widened(stored); }
    static Many encode(Doubles values) { return __builtin_convertvector(values, Many); }
};

struct F16 {
    using One = uint16_t;
    using Many = uint16_t __attribute__((vector_size(lanes * sizeof(One))));

    /// What turns the exponent field of a half into that of a double.
    static constexpr uint64_t rebias = uint64_t{1023 - 15} << 52;

    static double decode(One stored) { return codec::Half::decode(stored); }
    static One encode(double value) { return static_cast<One>(codec::Half::encode(value)); }

    static Doubles decode(Many stored) {
        const Words halves = __builtin_convertvector(stored, Words);
        const auto as_if_normal = bits_as<Doubles>(((halves & 0x7fff) << 42) + rebias);
        Doubles size = as_if_normal < 0x1p-14 ? as_if_normal + as_if_normal - 0x1p-14 : as_if_normal;
        size = as_if_normal == 0x1p16 ? each_lane(infinity) : size;
        size = as_if_normal > 0x1p16 ? each_lane(not_a_number) : size;
        return bits_as<Doubles>(bits_as<Words>(size) | halves >> 15 << 63);
    }

    static Many encode(Doubles values) {
        const Doubles binades =
            binades_within(values, each_lane(f16_format.min_normal), each_lane(f16_format.max));
        const Doubles size = rounded(magnitudes(values), binades * 0x1p-10);
        // The last bit of 2^28 is worth 2^-24, the smallest half.
        Words halves = size < f16_format.min_normal ? bits_as<Words>(size + 0x1p28) & 0x3ff
                                                    : (bits_as<Words>(size) - rebias) >> 42;
        halves = size <= f16_format.max  ? halves
                 : size > f16_format.max ? Words{} + 0x7c00
                                         : Words{} + 0x7e00;
        return __builtin_convertvector(halves | bits_as<Words>(values) >> 63 << 15, Many);
    }
};

template <class Format>
void widen(const uint8_t* stored, std::span<double> values) {
    constexpr size_t size = sizeof(typename Format::One);
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) {
        store(Format::decode(load<typename Format::Many>(stored + at * size)), &values[at]);
    }
    for (; at < values.size(); ++at) {
        values[at] = Format::decode(load<typename Format::One>(stored + at * size));
    }
}

template <class Format>
void narrow(std::span<const double> values, uint8_t* stored) {
    constexpr size_t size = sizeof(typename Format::One);
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) {
        store(Format::encode(load<Doubles>(&values[at])), stored + at * size);
    }
    for (; at < values.size(); ++at) {
        store(Format::encode(values[at]), stored + at * size);
    }
}
