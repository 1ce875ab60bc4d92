// Judging one tensor file against another under a stated tolerance.
#pragma once

#include "assay/formats/tensors/tensor_file.hpp"
#include "assay/framework/check/tolerance.hpp"

namespace assay::formats {

struct Comparison {
    struct Miss {
        /// In C order, whatever the files' orders.
        int64_t index;
        Exact actual;
        Exact expected;
        /// Infinite where a NaN or an infinity is involved.
        Exact error;
        double allowed;
    };

    bool passed = false;
    /// If not, no element was looked at.
    bool same_shape = false;
    int64_t elements = 0;
    int64_t misses = 0;
    /// Of all elements, those that pass too.
    Exact worst_error = 0;
    /// The few misses with the largest errors, the first of equal ones first.
    std::vector<Miss> worst;
};

/// Compares values, so the types may differ; ULPs are those of the type of `actual`. A file with scales
/// counts with its real values. Throws InputError if a
/// file cannot be read.
Comparison compare(const TensorFile& actual, const TensorFile& expected, const Tolerance& tolerance);

/// A value of this file, with as many digits as tell its values apart.
std::string value_text(Exact value, const TensorFile& file);

/// A few lines in the judge's manner, without a last line end.
std::string describe(const Comparison& comparison, const TensorFile& actual, const TensorFile& expected);

}  // namespace assay::formats
