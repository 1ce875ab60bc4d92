#pragma once

#include <array>

#include "assay/backends/common/planes.hpp"

namespace assay::backends {

struct Scale {
    static constexpr const char* name = "Scale";

    enum Interpolation { nearest, bilinear };

    /// An output row or column is (1 - weight) input[first] + weight input[second], or for `nearest` the
    /// first.
    struct Source {
        int64_t first;
        int64_t second;
        float weight;
    };

    Planes planes;
    Interpolation interpolation;
    /// For each output row, and for each output column.
    std::array<std::vector<Source>, 2> sources;

    static Scale read(const Call& call);
};

}  // namespace assay::backends
