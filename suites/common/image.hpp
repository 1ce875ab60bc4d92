#pragma once

#include "assay/framework/core/error.hpp"
#include "assay/framework/dataset/row.hpp"

namespace assay::suites {

/// The column `image`, which is [N, C, H, W] in either layout, so that one list of shapes serves both.
struct Image {
    /// In the order of the row's `layout`.
    Shape shape;
    int64_t channels;

    /// Throws InputError unless there are four sizes.
    explicit Image(const Row& row) : shape(row["image"].shape()) {
        if (shape.size() != 4) {
            throw InputError("image: " + to_string(shape) + " is not NxCxHxW");
        }
        channels = shape[1];
        if (row["layout"].text() == "NHWC") {
            shape = {shape[0], shape[2], shape[3], channels};
        }
    }
};

}  // namespace assay::suites
