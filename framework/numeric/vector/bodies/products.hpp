#pragma once

inline void drop_signs(std::span<double> values) {
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes) {
        store(magnitudes(load<Doubles>(&values[at])), &values[at]);
    }
    for (; at < values.size(); ++at) {
        values[at] = std::abs(values[at]);
    }
}

/// A `Survey` in each lane. Magnitudes are held as their bits, which are in the same order.
struct Surveys {
    static constexpr size_t width = vector_bytes / sizeof(float);
    static constexpr int32_t infinite = 0x7f800000;

    Integers largest;
    Integers least;
    Integers granule;
    Integers nonzeros;
    Integers other_bits;
};

inline void add_to(Surveys& all, Integers bits) {
    const Integers size = bits & 0x7fffffff;
    const Integers counts = (size > 0) & (size < Surveys::infinite);
    // Clearing the lowest bit of a fraction leaves a difference of that bit.
    const Integers upper = (size & 0x7fffff) == 0 ? Integers{} : size & (size - (counts & 1));
    const auto granule = bits_as<Integers>(bits_as<Floats>(size) - bits_as<Floats>(upper));
    const Integers none = Integers{} + Surveys::infinite;
    all.largest = greater(all.largest, size & counts);
    all.least = lesser(all.least, counts != 0 ? size : none);
    all.granule = lesser(all.granule, counts != 0 ? granule : none);
    all.nonzeros -= counts;
    all.other_bits |= upper & counts;
}

inline Survey survey(std::span<const float> values) {
    Surveys all{{}, Integers{} + Surveys::infinite, Integers{} + Surveys::infinite, {}, {}};
    size_t at = 0;
    for (; at + Surveys::width <= values.size(); at += Surveys::width) {
        add_to(all, load<Integers>(&values[at]));
    }
    Integers rest{};
    for (size_t lane = 0; at < values.size(); ++at, ++lane) {
        rest[lane] = load<int32_t>(&values[at]);
    }
    add_to(all, rest);

    Survey whole{.least = HUGE_VALF, .granule = HUGE_VALF};
    for (size_t lane = 0; lane < Surveys::width; ++lane) {
        whole.largest = greater(whole.largest, bits_as<Floats>(all.largest)[lane]);
        whole.least = lesser(whole.least, bits_as<Floats>(all.least)[lane]);
        whole.granule = lesser(whole.granule, bits_as<Floats>(all.granule)[lane]);
        whole.nonzeros += all.nonzeros[lane];
        whole.are_powers_of_two &= all.other_bits[lane] == 0;
    }
    return whole;
}

// Twelve sums, two vectors of `right` and one of `left` fit in sixteen registers.
inline void add_tile(const double* left, const double* right, int64_t depth, double* tile,
                     int64_t tile_stride) {
    for (int64_t column = 0; column < tile_columns; column += 2 * lanes) {
        Doubles sums[tile_rows][2] = {};
        for (int64_t k = 0; k < depth; ++k) {
            const auto first = load<Doubles>(right + k * tile_columns + column);
            const auto second = load<Doubles>(right + k * tile_columns + column + lanes);
#pragma GCC unroll 6
            for (int64_t row = 0; row < tile_rows; ++row) {
                const Doubles factor = each_lane(left[row * depth + k]);
                sums[row][0] = multiply_add(factor, first, sums[row][0]);
                sums[row][1] = multiply_add(factor, second, sums[row][1]);
            }
        }
#pragma GCC unroll 6
        for (int64_t row = 0; row < tile_rows; ++row) {
            double* to = tile + row * tile_stride + column;
            store(load<Doubles>(to) + sums[row][0], to);
            store(load<Doubles>(to + lanes) + sums[row][1], to + lanes);
        }
    }
}
