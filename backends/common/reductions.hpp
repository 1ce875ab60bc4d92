// The plans of the operators that give one element for each line.
#pragma once

#include "assay/backends/common/lines.hpp"

namespace assay::backends {

struct ReductionOperation {
    static constexpr const char* name = "ReductionOperation";
    enum Operation { sum, mean, min, max, product, sum_square, l1, l2 };

    Tensor input;
    Tensor output;
    Lines lines;
    Operation operation = sum;

    static ReductionOperation read(const Call& call);
};

/// output = the position in each line of its greatest or least element
struct ArgMinMax {
    static constexpr const char* name = "ArgMinMax";

    Tensor input;
    Tensor output;
    Lines lines;
    bool wants_least = false;
    /// Of equal elements.
    bool wants_last = false;

    static ArgMinMax read(const Call& call);
};

}  // namespace assay::backends
