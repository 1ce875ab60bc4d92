#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// A tensor's elements as lines: the sets that are reduced together.
struct Lines {
    /// Both have the tensor's rank. Each axis has its size in one of them, and 1 in the other.
    Dims kept;
    Dims line;
    /// `kept` without the reduced axes.
    Dims squeezed;

    /// Throws plugin::Invalid if an axis, which may be negative, is missing or named twice.
    Lines(const Tensor& tensor, const Dims& axes);
    /// All axes from `first` to the last.
    static Lines from(const Tensor& tensor, int64_t first);

    int64_t count() const;
    int64_t length() const;
};

}  // namespace assay::backends
