// How both kinds of convolution kernel walk their pixels.
#pragma once

#include "assay/backends/common/convolution.hpp"

namespace assay::neon {

struct Pixel {
    int64_t image;
    int64_t row;
    int64_t column;

    /// From its number in images of this size.
    static Pixel at(int64_t index, int64_t rows, int64_t columns) {
        return {index / columns / rows, index / columns % rows, index % columns};
    }
    static Pixel of_output(const backends::Convolution& plan, int64_t index) {
        return at(index, plan.down.outputs, plan.across.outputs);
    }

    int64_t offset(const backends::ImageStrides& strides) const {
        return image * strides.image + row * strides.row + column * strides.column;
    }
    bool is_padding() const { return row < 0 || column < 0; }
};

/// Calls visit(tap, the input's pixel) for each tap of an output pixel, row by row.
template <class Visit>
void for_each_tap(const backends::Convolution& plan, const Pixel& output, const Visit& visit) {
    for (int64_t y = 0; y < plan.down.taps; ++y) {
        const int64_t row = plan.down.source(output.row, y);
        for (int64_t x = 0; x < plan.across.taps; ++x) {
            visit(y * plan.across.taps + x, Pixel{output.image, row, plan.across.source(output.column, x)});
        }
    }
}

}  // namespace assay::neon
