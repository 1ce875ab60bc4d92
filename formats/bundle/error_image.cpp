#include "assay/formats/bundle/error_image.hpp"

#include <fmt/core.h>
#include <png.h>
#include <stb/stb_easy_font.h>

#include <array>
#include <stdexcept>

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
constexpr int line = 20;
constexpr int dot = 2;
constexpr int letter_height = 7 * dot;
constexpr int legend_width = 640;

using Rgb = std::array<uint8_t, 3>;

enum Colour : uint8_t { paper, ink, wrong, least_used };

/// Vermilion, black and tints of blue differ in lightness as well as in hue.
std::vector<Rgb> palette() {
    std::vector<Rgb> colours{{255, 255, 255}, {0, 0, 0}, {213, 70, 0}};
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

int width_of(std::string text) {
    return dot * stb_easy_font_width(text.data());
}

/// Places are top left corners.
struct Picture {
    int width;
    int height;
    std::vector<uint8_t> pixels = std::vector<uint8_t>(static_cast<size_t>(width) * height, paper);

    void fill(int x, int y, int across, int down, uint8_t colour) {
        for (int row = y; row < std::min(y + down, height); ++row) {
            std::fill_n(&pixels.at(row * width + x), std::min(across, width - x), colour);
        }
    }

    /// The font gives each stroke of printable ASCII as four corners of x, y, z and colour.
    void write(int x, int y, std::string text) {
        std::vector<std::array<float, 16>> strokes(16 * text.size());
        strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                           static_cast<int>(strokes.size() * sizeof strokes[0])));
        for (const auto& stroke : strokes) {
            const auto at = [&](size_t index) { return dot * static_cast<int>(stroke[index]); };
            fill(x + at(0), y + at(1), at(8) - at(0), at(9) - at(1), ink);
        }
    }

    std::string png() const {
        const std::vector<Rgb> colours = palette();
        png_image image{.version = PNG_IMAGE_VERSION,
                        .width = static_cast<png_uint_32>(width),
                        .height = static_cast<png_uint_32>(height),
                        .format = PNG_FORMAT_RGB_COLORMAP,
                        .colormap_entries = static_cast<png_uint_32>(colours.size())};
        png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
        std::string file(size, '\0');
        if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, colours.data()) == 0) {
            throw std::runtime_error(std::string("cannot make a PNG image: ") + image.message);
        }
        file.resize(size);
        return file;
    }
};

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

void draw_legend(Picture& picture, int y) {
    constexpr int swatch = letter_height;
    int x = margin;
    for (const auto& [marks, text] : {std::pair<std::string_view, std::string>{"X", "wrong"},
                                      {"U", "never written"},
                                      {"0123456789", "0-100% of bound"}}) {
        for (const char mark : marks) {
            picture.fill(x, y, swatch, swatch, colour_of(mark));
            x += swatch;
        }
        picture.write(x + swatch / 2, y, text);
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

    Picture picture{width + 2 * margin, bottom + letter_height + margin};
    picture.write(margin, margin, title);
    picture.write(margin, margin + line, note);
    const int rule = std::min(across.cell, down.cell) >= smallest_ruled_cell ? 1 : 0;
    for (int row = 0; row < down.blocks; ++row) {
        for (int column = 0; column < across.blocks; ++column) {
            picture.fill(left + column * across.cell, top + row * down.cell, across.cell - rule,
                         down.cell - rule, colour_of(grid.blocks[row][column]));
        }
    }
    across.for_each_tick(label_width + margin, [&](int x, const std::string& text) {
        picture.fill(left + x, top - 6, 1, 4, ink);
        picture.write(left + x, top - line, text);
    });
    down.for_each_tick(line, [&](int y, const std::string& text) {
        picture.fill(left - 6, top + y, 4, 1, ink);
        picture.write(left - 8 - width_of(text), top + y, text);
    });
    draw_legend(picture, bottom);
    return picture.png();
}

}  // namespace assay::formats
