// The correct results of a case, kept for all the faults that are planted in it.
#pragma once

#include <memory>

#include "assay/framework/numeric/tensor.hpp"
#include "assay/framework/spec/call.hpp"

namespace assay::audit {

/// For each output, the specification's real values, and those rounded to nearest.
struct Solution {
    std::vector<std::vector<double>> values;
    std::vector<Tensor> outputs;
};

Solution solve(const Call& call, const std::vector<Tensor>& inputs);

/// The allocations that a run is given, and the inputs in them.
struct Problem {
    std::vector<Bytes> memory;
    std::vector<Tensor> inputs;
    /// Set by the first run that needs it.
    std::optional<Solution> solution;
};

/// Differs between any two calls that differ.
uint64_t fingerprint(const Call& call);

/// Used by one thread.
class Memo {
public:
    /// Forgets the problems of any other call.
    std::shared_ptr<Problem> problem(const Call& call, const std::vector<Bytes>& memory);

private:
    uint64_t call_ = 0;
    std::vector<std::shared_ptr<Problem>> kept_;
};

}  // namespace assay::audit
