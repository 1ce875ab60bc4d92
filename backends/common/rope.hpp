#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// Takes pairs (x, y) of each line to (x cos - y sin, x sin + y cos), and copies the rest of the line.
struct Rope {
    static constexpr const char* name = "RoPE";

    /// Some elements of each line: `count` of them from `first`, `step` apart.
    struct Part {
        int64_t first;
        int64_t step;
        int64_t count;
    };

    Tensor input;
    Tensor cos;
    Tensor sin;
    Tensor output;
    Part x{};
    Part y{};
    /// May be empty.
    Part rest{};

    /// Of a part of all lines, and its strides in `input` or `output`.
    Dims shape_of(const Part& part) const {
        return {input.size(0), input.size(1), input.size(2), part.count};
    }
    static Dims strides_of(const Part& part, const Tensor& tensor);
    /// Those that walk `cos` or `sin` over the shape of `x`.
    static Dims table_strides(const Tensor& table);

    static Rope read(const Call& call);
};

}  // namespace assay::backends
