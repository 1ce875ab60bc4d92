// The loops in which drawing, referring and judging spend their time. Each is written once, in bodies/, and
// compiled for several instruction sets. All of them give the same bits.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "assay/framework/numeric/bounded.hpp"
#include "assay/framework/numeric/random.hpp"

namespace assay {

/// Tells the elements that can neither fail nor be the worst so far.
struct Screen {
    static constexpr size_t most_elements = 64;

    /// Around x, stored values are step x binade(clamp(|x|, smallest, largest)) apart. With a step of 0,
    /// nothing is rounded.
    double smallest = 1;
    double largest = 1;
    double step = 0;
    /// The share of such a gap by which storing may move a value.
    double rounding = 0.5;

    double worst_error = 0;
    double bound_used = 0;
};

/// About the finite ones among some floats.
struct Survey {
    float largest = 0;
    /// Of those that are not zero: the least magnitude, the largest power of two that divides them all, their
    /// number, and whether each is a power of two.
    float least = 0;
    float granule = 0;
    int64_t nonzeros = 0;
    bool are_powers_of_two = true;

    bool operator==(const Survey&) const = default;
};

inline constexpr int64_t tile_rows = 6;
inline constexpr int64_t tile_columns = 8;

struct VectorLoops {
    std::string_view name;

    /// Between stored elements and their values. Narrowing rounds to nearest.
    void (*widen_f32)(const uint8_t* stored, std::span<double> values);
    void (*widen_f16)(const uint8_t* stored, std::span<double> values);
    void (*narrow_f32)(std::span<const double> values, uint8_t* stored);
    void (*narrow_f16)(std::span<const double> values, uint8_t* stored);

    /// Element i becomes random.uniform(i, low, high), rounded to nearest.
    void (*draw_f32)(const Random& random, double low, double high, std::span<uint8_t> stored);
    void (*draw_f16)(const Random& random, double low, double high, std::span<uint8_t> stored);

    /// Bit i is clear only if the screen lets actual[i] through.
    uint64_t (*doubtful)(std::span<const double> actual, const Bounded* expected, const Screen& screen);

    void (*drop_signs)(std::span<double> values);
    Survey (*survey)(std::span<const float> values);

    /// Adds to tile[r][c] the sum of left[r][k] x right[k][c], by rising k. Each factor must be the value of
    /// a float: the products are then exact, and it makes no difference whether they are fused.
    void (*add_tile)(const double* left, const double* right, int64_t depth, double* tile,
                     int64_t tile_stride);
};

/// The loops that convert one format in bulk.
struct BulkCodec {
    void (*widen)(const uint8_t* stored, std::span<double> values);
    void (*narrow)(std::span<const double> values, uint8_t* stored);
    void (*draw)(const Random& random, double low, double high, std::span<uint8_t> stored);
};

/// Nothing for a format that is converted an element at a time.
std::optional<BulkCodec> bulk_codec(DataType type);

/// Those that this processor can run, the quickest last.
std::vector<const VectorLoops*> usable_vector_loops();

/// The quickest, or the portable ones if the environment has ASSAY_PORTABLE_LOOPS=1.
const VectorLoops& vector_loops();

}  // namespace assay
