// The loop that all kernels share. Each gives it a class `Math`, with:
//
//     unit_bytes                      2 or 4
//     Sum                             the accumulator for one vector of a panel
//     start(tile, row, vector)        optional: the value that a Sum begins with, in place of zero
//     add<Lane>(sum, columns, row)    adds the products of those columns and one lane of a row
//     store(sum, lanes)
//
// Files with different -march flags include this, and the linker keeps any one copy of an inline function.
// So `Math` must be local to its file, and this uses no other inline code than the intrinsics.
#pragma once

#include <arm_neon.h>

#include <utility>

#include "assay/backends/neon/product/kernel.hpp"

// g++'s first scheduling pass moves all the loads of a step to its start, where they push sums to the stack.
#ifndef __clang__
#pragma GCC optimize("no-schedule-insns")
#endif

namespace assay::neon {

/// The sums of a tile. Every loop over them is unrolled, so that they live in registers.
template <class Math, int Rows>
class Accumulators {
public:
    static void multiply(const Tile& tile) {
        Accumulators sums;
        sums.start(tile);
        const auto* row = reinterpret_cast<const uint8_t*>(tile.first_row);
        const auto* panel = reinterpret_cast<const uint8_t*>(tile.panel);
        for (int64_t step = 0; step < tile.steps; ++step) {
            sums.add_step(row + step * row_bytes_per_step, tile.row_pitch,
                          panel + step * panel_bytes_per_step, std::make_integer_sequence<int, lanes>());
        }
        sums.store(tile.sums);
    }

private:
    static constexpr int lanes = 16 / Math::unit_bytes;
    static constexpr int vectors = tile_columns / lanes;

    [[gnu::always_inline]] void start(const Tile& tile) {
        if constexpr (requires { Math::start(tile, 0, 0); }) {
#pragma GCC unroll 32
            for (ptrdiff_t i = 0; i < ptrdiff_t{Rows} * vectors; ++i) {
                sums_[i / vectors][i % vectors] = Math::start(tile, i / vectors, i % vectors);
            }
        }
    }

    template <int... Lane>
    [[gnu::always_inline]] void add_step(const uint8_t* first_row, int64_t pitch, const uint8_t* panel,
                                         std::integer_sequence<int, Lane...> /*lanes*/) {
        uint8x16_t rows[Rows];
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row) {
            rows[row] = vld1q_u8(first_row + row * pitch);
            // Otherwise g++ loads each lane into a register of its own, and spills the sums.
            asm("" : "+w"(rows[row]));
        }
        (add_lane<Lane>(rows, panel + ptrdiff_t{Lane} * vectors * 16), ...);
    }

    template <int Lane>
    [[gnu::always_inline]] void add_lane(const uint8x16_t* rows, const uint8_t* units) {
#pragma GCC unroll 4
        for (ptrdiff_t vector = 0; vector < vectors; ++vector) {
            const uint8x16_t columns = vld1q_u8(units + vector * 16);
#pragma GCC unroll 8
            for (int row = 0; row < Rows; ++row) {
                sums_[row][vector] = Math::template add<Lane>(sums_[row][vector], columns, rows[row]);
            }
        }
    }

    [[gnu::always_inline]] void store(float* to) const {
#pragma GCC unroll 32
        for (ptrdiff_t i = 0; i < ptrdiff_t{Rows} * vectors; ++i) {
            Math::store(sums_[i / vectors][i % vectors], to + i / vectors * sums_pitch + i % vectors * lanes);
        }
    }

    typename Math::Sum sums_[Rows][vectors] = {};
};

/// Runs the loop that is made for the tile's number of rows, so that a single row wastes no work.
template <class Math, int Rows = tile_rows>
void multiply_tile(const Tile& tile) {
    if (tile.rows == Rows) {
        Accumulators<Math, Rows>::multiply(tile);
    } else if constexpr (Rows > 1) {
        multiply_tile<Math, Rows - 1>(tile);
    }
}

}  // namespace assay::neon
