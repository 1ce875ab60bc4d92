// Whether one result is allowed, and how far it is from the true value.
#pragma once

#include "assay/tools/qualify/suites/math/rules.hpp"

namespace assay::driver::math {

/// A case reports its worst miss of each of these kinds.
enum class Breach { none, accuracy, subnormal, special_value };

struct Verdict {
    Breach breach = Breach::none;
    /// In ULP. It is 0 for a flushed result and where nothing can be measured, and may be infinite.
    double error = 0;
    /// In ULP, or `unpromised`.
    double limit = unpromised;
    /// Only the specification's text forbids the result: the Khronos suite accepts it.
    bool is_tolerated = false;
};

Verdict judge(const Rules& rules, const Arguments& at, double got);

enum class Standard { text, text_or_khronos };

/// Allows exactly the results in which `judge` finds no breach, or also those that it tolerates.
void allow(const Rules& rules, Standard standard, const Arguments& at, size_t index, Wanted& wanted);

}  // namespace assay::driver::math
