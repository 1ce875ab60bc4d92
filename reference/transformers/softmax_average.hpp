// The average of some values under the softmax of their scores. docs/operators/transformers.md derives the
// bound.
#pragma once

#include "assay/framework/spec/arithmetic.hpp"

namespace assay::reference {

class SoftmaxAverage {
public:
    /// A key that is hidden has the score minus infinity. `type` is that of the operator.
    SoftmaxAverage(std::span<const Bounded> scores, DataType type, const Profile& profile);

    /// `values` has one for each score.
    Bounded of(std::span<const float> values) const;

private:
    /// exp(score - the greatest score), and how much greater a legal version of it may be.
    struct Weight {
        double value = 0;
        double error = 0;
        bool is_hidden = true;
    };

    double error_of(std::span<const float> values, double average) const;

    DataType type_;
    Arithmetic narrowest_;
    std::vector<Weight> weights_;
    double visible_ = 0;
    double total_ = 0;
    double least_total_ = 0;
    /// Of a term, from all roundings that its weight does not share with the total.
    double relative_ = 0;
    bool has_nan_ = false;
    bool is_open_ = false;
};

}  // namespace assay::reference
