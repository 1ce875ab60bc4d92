// Vectors of `vector_bytes`. Like all of this folder, it is included inside a namespace, once for each
// instruction set.
#pragma once

inline constexpr size_t lanes = vector_bytes / sizeof(double);

using Doubles = double __attribute__((vector_size(vector_bytes)));
using Words = uint64_t __attribute__((vector_size(vector_bytes)));
using Floats = float __attribute__((vector_size(vector_bytes)));
using NarrowFloats = float __attribute__((vector_size(lanes * sizeof(float))));
using Integers = int32_t __attribute__((vector_size(vector_bytes)));

/// A `Bounded` in each lane.
struct Intervals {
    Doubles value;
    Doubles low;
    Doubles high;
};

template <class Vector>
Vector load(const void* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
}

template <class Vector>
void store(Vector vector, void* to) {
    std::memcpy(to, &vector, sizeof vector);
}

template <class To, class From>
To bits_as(From vector) {
    return __builtin_bit_cast(To, vector);
}

inline Doubles each_lane(double value) {
    return value - Doubles{};
}

template <class Vector>
Vector lesser(Vector x, Vector y) {
    return x < y ? x : y;
}

template <class Vector>
Vector greater(Vector x, Vector y) {
    return x > y ? x : y;
}

inline constexpr uint64_t sign_bit = uint64_t{1} << 63;

inline Doubles magnitudes(Doubles x) {
    return bits_as<Doubles>(bits_as<Words>(x) & ~sign_bit);
}

/// binade(clamp(|x|, smallest, largest))
inline Doubles binades_within(Doubles x, Doubles smallest, Doubles largest) {
    const Doubles within = lesser(greater(magnitudes(x), smallest), largest);
    return bits_as<Doubles>(bits_as<Words>(within) & (uint64_t{0x7ff} << 52));
}

/// The nearest multiple of `gap`, a power of two: a sum of this size has no bits below that.
inline Doubles rounded(Doubles x, Doubles gap) {
    const Doubles shifter = gap * 0x1.8p52;
    return (x + shifter) - shifter;
}
