#include "assay/framework/check/error_map.hpp"

#include <fmt/core.h>

namespace assay {
namespace {

constexpr int64_t map_columns = 48;
constexpr int64_t map_rows = 20;

int64_t divide_up(int64_t count, int64_t parts) {
    return (count + parts - 1) / parts;
}

}  // namespace

MarkGrid::MarkGrid(const Shape& shape, std::string_view marks, int64_t most_columns, int64_t most_rows)
    : columns(shape.empty() ? 1 : shape.back()),
      rows(std::ssize(marks) / columns),
      block_columns(divide_up(columns, most_columns)),
      block_rows(divide_up(rows, most_rows)),
      blocks(divide_up(rows, block_rows), std::string(divide_up(columns, block_columns), '0')) {
    static_assert('X' > 'U' && 'U' > '9', "the worse mark is the greater");
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = 0; column < columns; ++column) {
            char& block = blocks[row / block_rows][column / block_columns];
            block = std::max(block, marks[row * columns + column]);
        }
    }
}

ErrorMap error_map_of(const std::string& subject, const Shape& shape, std::string_view marks) {
    MarkGrid grid(shape, marks, map_columns, map_rows);
    std::string caption = subject + ": " + to_string(shape);
    if (shape.size() > 2) {
        caption += fmt::format(" as {}x{}", grid.rows, grid.columns);
    }
    if (grid.block_rows * grid.block_columns > 1) {
        caption += fmt::format(", in blocks of {}x{}", grid.block_rows, grid.block_columns);
    }
    return {caption, std::move(grid.blocks)};
}

}  // namespace assay
