// The innermost loops of a matrix product, and the layout of the operands that they read.
//
// A packed row of the left operand is its elements in order, padded to whole vectors. A step is one such
// vector. Its lanes are units of 2 or 4 bytes: one element each, or four 8-bit ones for the dot product.
// A panel is 16 columns of the right operand: the first unit of each column, then the second, and so on.
#pragma once

#include <cstddef>
#include <cstdint>

namespace assay::neon {

constexpr int tile_rows = 5;
constexpr int tile_columns = 16;
constexpr int64_t row_bytes_per_step = 16;
constexpr int64_t panel_bytes_per_step = row_bytes_per_step * tile_columns;
/// The sums of this many columns are gathered before they are finished, which spreads the cost of each call.
constexpr int64_t span_columns = int64_t{16} * tile_columns;
/// Lanes from one row of sums to the next. With a power of two, the rows would share a few sets of the cache.
constexpr int64_t sums_pitch = span_columns + tile_columns;

/// The work for one call of a kernel.
struct Tile {
    const std::byte* first_row;
    /// Bytes from one row to the next.
    int64_t row_pitch;
    /// From 1 to tile_rows.
    int rows;
    const std::byte* panel;
    int64_t steps;
    /// The dot kernel starts each sum from its row's term, plus its column's, which follows the panel.
    const int32_t* row_terms;
    /// Receives tile_columns lanes for each row, sums_pitch apart: F32, or the bits of S32 from the integer
    /// kernels.
    float* sums;
};

/// What a kernel multiplies. Each sums in 32 bits, except f16, which sums in F16.
enum class Packed { f32, f16, s16, s8 };

struct Kernel {
    Packed packed;
    void (*multiply)(const Tile& tile);
};

extern const Kernel f32_kernel;
extern const Kernel s16_kernel;
/// Needs Features::fp16.
extern const Kernel fp16_kernel;
/// Needs Features::dot.
extern const Kernel dot_kernel;

}  // namespace assay::neon
