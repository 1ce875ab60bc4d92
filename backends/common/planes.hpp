#pragma once

#include "assay/backends/common/layout.hpp"

namespace assay::backends {

/// The tensors of an operator that maps each plane of an image to a new plane.
struct Planes {
    static constexpr int64_t longest_side = int64_t{1} << 20;

    Tensor input;
    Tensor output;
    Layout layout;

    static Planes read(const Call& call);

    /// Sizes or strides of either tensor, in the order N, H, W, C.
    Dims channels_last(const Dims& dims) const;
    /// The input's height for 0, and its width for 1.
    int64_t side(size_t index) const { return channels_last(input.shape())[index + 1]; }
    void expect_sides(int64_t height, int64_t width) const;
};

/// An attribute that lists `count` integers.
Dims read_integers(const Call& call, const char* name, size_t count, int64_t lowest, int64_t highest);

}  // namespace assay::backends
