// Changing the rank of a row. Nothing says whether a list of numbers holds sizes, pads or axes, so each
// column is changed in every way that could be right, and the operator's rules pick out the valid rows.
#pragma once

#include "assay/tools/search/columns.hpp"

namespace assay::search {

/// All rows that take one of a few values in each of some columns.
class Alternatives {
public:
    explicit Alternatives(Row row) : row_(std::move(row)) {}

    /// The likeliest value comes first.
    void add(const std::string& column, const std::vector<Shape>& values);

    size_t size() const { return size_; }
    Row operator[](size_t index) const;

private:
    Row row_;
    std::vector<std::pair<std::string, std::vector<Shape>>> columns_;
    size_t size_ = 1;
};

enum class AxisChange {
    drop,
    /// The axis, which must not be the last, is multiplied into the next.
    fold,
};

/// Takes this axis out of the column `shape`, and out of whatever goes with it.
Alternatives without_axis(const Case& which, const Column& shape, size_t axis, AxisChange change);

/// Puts an axis of this size in front of the column `shape`, and of whatever goes with it.
Alternatives with_outer_axis(const Case& which, const Column& shape, int64_t size);

}  // namespace assay::search
