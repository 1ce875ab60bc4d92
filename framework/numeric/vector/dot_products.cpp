// A blocked matrix product: a block of right lines stays in the cache while all left lines pass by.
#include "assay/framework/numeric/vector/dot_products.hpp"

#include <array>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/numeric/vector/loops.hpp"

namespace assay {
namespace {

/// Terms are summed in runs of this length, and then the runs are. So it is part of the result.
constexpr int64_t block_depth = 256;
constexpr int64_t block_columns = 8 * tile_columns;

/// The same stretch of some lines of a factor.
struct Block {
    const float* first;
    int64_t lines;
    int64_t depth;
    int64_t stride;
};

/// Copies a block into `rows`, line after line. Lines are too short for the processor to guess the next, so
/// those of the block below are asked for, if `has_next`.
void widen(const Block& block, bool has_next, double* rows) {
    constexpr int64_t cache_line = 64 / sizeof(float);
    for (int64_t line = 0; line < block.lines; ++line) {
        vector_loops().widen_f32(reinterpret_cast<const uint8_t*>(block.first + line * block.stride),
                                 std::span(rows + line * block.depth, block.depth));
        for (int64_t k = 0; has_next && k < block.depth; k += cache_line) {
            __builtin_prefetch(block.first + (line + tile_rows) * block.stride + k);
        }
    }
}

/// Copies a block into panels of `tile_columns` lines, whose values for one k lie side by side.
void interleave(const Block& block, double* panels) {
    for (int64_t line = 0; line < block.lines; ++line) {
        const float* from = block.first + line * block.stride;
        double* to = panels + line / tile_columns * tile_columns * block.depth + line % tile_columns;
        for (int64_t k = 0; k < block.depth; ++k) {
            to[k * tile_columns] = from[k];
        }
    }
}

/// Adds to `sums` the products of a tile's height of rows with all panels. Where a tile reaches past the last
/// line, it multiplies what an earlier block left there, and that part is not looked at.
void add_tiles(const Block& left, const double* rows, const Block& right, const double* panels, double* sums,
               int64_t sums_stride) {
    const VectorLoops& loops = vector_loops();
    for (int64_t first = 0; first < right.lines; first += tile_columns) {
        const double* panel = panels + first * right.depth;
        const int64_t columns = std::min(tile_columns, right.lines - first);
        if (left.lines == tile_rows && columns == tile_columns) {
            loops.add_tile(rows, panel, right.depth, sums + first, sums_stride);
            continue;
        }
        std::array<double, tile_rows * tile_columns> tile{};
        loops.add_tile(rows, panel, right.depth, tile.data(), tile_columns);
        for (int64_t row = 0; row < left.lines; ++row) {
            for (int64_t column = 0; column < columns; ++column) {
                sums[row * sums_stride + first + column] += tile[row * tile_columns + column];
            }
        }
    }
}

}  // namespace

DotProducts dot_products(std::span<const float> left, std::span<const float> right, int64_t depth,
                         bool with_magnitudes) {
    const int64_t height = std::ssize(left) / depth;
    const int64_t width = std::ssize(right) / depth;
    DotProducts all{zeroed<double>(height * width), zeroed<double>(with_magnitudes ? height * width : 0)};
    std::vector<double> rows(tile_rows * std::min(depth, block_depth));
    std::vector<double> panels(std::min(width + tile_columns, block_columns) * std::min(depth, block_depth));
    std::vector<double> unsigned_panels;
    for (int64_t column = 0; column < width; column += block_columns) {
        for (int64_t k = 0; k < depth; k += block_depth) {
            const int64_t run = std::min(block_depth, depth - k);
            const Block of_right{&right[column * depth + k], std::min(block_columns, width - column), run,
                                 depth};
            interleave(of_right, panels.data());
            if (with_magnitudes) {
                vector_loops().drop_signs(unsigned_panels = panels);
            }
            for (int64_t row = 0; row < height; row += tile_rows) {
                throw_if_interrupted();
                const Block of_left{&left[row * depth + k], std::min(tile_rows, height - row), run, depth};
                const int64_t corner = row * width + column;
                widen(of_left, row + 2 * tile_rows <= height, rows.data());
                add_tiles(of_left, rows.data(), of_right, panels.data(), &all.sums[corner], width);
                if (with_magnitudes) {
                    vector_loops().drop_signs(rows);
                    add_tiles(of_left, rows.data(), of_right, unsigned_panels.data(), &all.magnitudes[corner],
                              width);
                }
            }
        }
    }
    return all;
}

}  // namespace assay
