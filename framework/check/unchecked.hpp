// Finds where a bound is too wide to tell right from plainly wrong. docs/judge.md gives the rules.
#pragma once

#include "assay/framework/check/criterion.hpp"

namespace assay {

struct Unchecked {
    int64_t count = 0;
    /// Why, with one element as an example. Empty if there is none.
    std::string text;
};

Unchecked find_unchecked(const Tensor& actual, const Criterion& criterion);

}  // namespace assay
