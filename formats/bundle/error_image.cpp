#include "assay/formats/bundle/error_image.hpp"

#include <fmt/core.h>

#include "assay/formats/bundle/canvas.hpp"
#include "assay/framework/check/error_map.hpp"

namespace assay::formats {
namespace {

/// In pixels.
constexpr int most_width = 1024;
constexpr int most_height = 768;
constexpr int smallest_cell = 4;
constexpr int largest_cell = 32;
constexpr int smallest_ruled_cell = 8;
constexpr int margin = 12;
constexpr int line = 18;
constexpr int legend_width = 480;

enum Colour : uint8_t { paper, ink, wrong, least_used };

/// Vermilion, black and tints of blue differ in lightness as well as in hue.
std::vector<Canvas::Rgb> palette() {
    std::vector<Canvas::Rgb> colours{{255, 255, 255}, {0, 0, 0}, {213, 70, 0}};
    for (int tenths = 0; tenths < 10; ++tenths) {
        const auto mix = [&](int from, int to) {
            return static_cast<uint8_t>(from + (to - from) * tenths / 9);
        };
        colours.push_back({mix(228, 86), mix(232, 180), mix(236, 233)});
    }
    return colours;
}

uint8_t colour_of(char mark) {
    return static_cast<uint8_t>(mark == 'X' ? +wrong : mark == 'U' ? +ink : least_used + mark - '0');
}

int width_of(std::string_view text) {
    return static_cast<int>(text.size()) * Canvas::letter_width;
}

/// The blocks along one side of the picture.
struct Axis {
    Axis(size_t count, int64_t block_size, int pixels)
        : blocks(static_cast<int>(count)), block(block_size), cell(std::min(pixels / blocks, largest_cell)) {}

    /// Calls visit(pixel, text) for ticks at least `gap` pixels apart, in powers of two as vector widths are.
    template <class Visit>
    void for_each_tick(int gap, const Visit& visit) const {
        int step = 1;
        while (step * cell < gap) {
            step *= 2;
        }
        for (int at = 0; at < blocks; at += step) {
            visit(at * cell, std::to_string(at * block));
        }
    }

    int blocks;
    int64_t block;
    int cell;
};

void draw_legend(Canvas& canvas, int y) {
    constexpr int swatch = Canvas::letter_height;
    int x = margin;
    for (const auto& [marks, text] : {std::pair<std::string_view, std::string_view>{"X", "wrong"},
                                      {"U", "never written"},
                                      {"0123456789", "0-100% of bound"}}) {
        for (const char mark : marks) {
            canvas.fill(x, y, swatch, swatch, colour_of(mark));
            x += swatch;
        }
        canvas.write(x + swatch / 2, y, text, ink);
        x += width_of(text) + 2 * swatch;
    }
}

std::string arrangement_of(const Shape& shape, const MarkGrid& grid) {
    std::string text = shape.size() > 2 ? "last axis across - all others down. " : "";
    if (grid.block_rows * grid.block_columns > 1) {
        text += fmt::format("a cell is the worst of {} by {} elements.", grid.block_rows, grid.block_columns);
    }
    return text;
}

}  // namespace

std::string error_image(const std::string& role, const Shape& shape, std::string_view marks) {
    const MarkGrid grid(shape, marks, most_width / smallest_cell, most_height / smallest_cell);
    const Axis across(grid.blocks.front().size(), grid.block_columns, most_width);
    const Axis down(grid.blocks.size(), grid.block_rows, most_height);
    const std::string title =
        fmt::format("{} {} - {} of {} wrong", role, to_string(shape),
                    std::ranges::count_if(marks, [](char mark) { return mark > '9'; }), marks.size());
    const std::string note = arrangement_of(shape, grid);
    const int label_width = width_of(std::to_string(grid.columns));
    const int left = 2 * margin + width_of(std::to_string(grid.rows));
    const int top = margin + (note.empty() ? 2 : 3) * line + margin / 2;
    const int bottom = top + down.blocks * down.cell + margin;
    const int width = std::max(
        {left + across.blocks * across.cell + label_width, legend_width, width_of(title), width_of(note)});

    Canvas canvas(width + 2 * margin, bottom + Canvas::letter_height + margin, palette());
    canvas.write(margin, margin, title, ink);
    canvas.write(margin, margin + line, note, ink);
    const int rule = std::min(across.cell, down.cell) >= smallest_ruled_cell ? 1 : 0;
    for (int row = 0; row < down.blocks; ++row) {
        for (int column = 0; column < across.blocks; ++column) {
            canvas.fill(left + column * across.cell, top + row * down.cell, across.cell - rule,
                        down.cell - rule, colour_of(grid.blocks[row][column]));
        }
    }
    across.for_each_tick(label_width + margin, [&](int x, const std::string& text) {
        canvas.fill(left + x, top - 6, 1, 4, ink);
        canvas.write(left + x, top - line, text, ink);
    });
    down.for_each_tick(line, [&](int y, const std::string& text) {
        canvas.fill(left - 6, top + y, 4, 1, ink);
        canvas.write(left - 8 - width_of(text), top + y, text, ink);
    });
    draw_legend(canvas, bottom);
    return canvas.png();
}

}  // namespace assay::formats
