#pragma once

#include "assay/framework/check/criterion.hpp"

namespace assay {

/// Finds out whether a kernel that ignores its inputs, and always gives the same outputs, would pass a case.
class WeaknessProbe {
public:
    /// The criteria for the outputs of one more fill.
    void add(const std::vector<Criterion>& outputs);
    bool is_weak() const { return !common_.empty(); }

private:
    /// For each sampled element, the values that have passed every fill. Empty once one has none.
    std::vector<Accepted> common_;
    bool started_ = false;
};

}  // namespace assay
