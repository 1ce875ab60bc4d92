// The mean and the variance of a line, by two passes or by Welford's update.
#pragma once

#include "assay/reference/reductions/folds.hpp"

namespace assay::reference {

struct LineMoments {
    Bounded mean;
    Bounded variance;

    static LineMoments of(const Evaluation& given, Lines::Terms line);
};

}  // namespace assay::reference
