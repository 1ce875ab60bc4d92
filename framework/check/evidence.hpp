#pragma once

#include "assay/framework/check/memory_layout.hpp"
#include "assay/framework/check/question.hpp"
#include "assay/framework/check/tolerance.hpp"
#include "assay/framework/numeric/tensor.hpp"

namespace assay {

/// What is known of a failure beyond its result: enough to study it, and to repeat it elsewhere.
struct Evidence {
    struct Run {
        std::string fill;
        /// See Fill.
        bool is_smooth = false;
        /// The operator was configured anew just before.
        bool configures = false;
        /// In the order of the call.
        std::vector<std::shared_ptr<const Tensor>> inputs;
    };

    struct Output {
        std::string role;
        Tensor expected;
        /// Nothing if the run did not end.
        std::optional<Tensor> actual;
        /// Those of marks_of(); empty unless the values are wrong.
        std::string marks;
        /// What the first run on the same inputs gave, if that differs.
        std::optional<Tensor> first;
    };

    /// For a graph: the layer that all else here is about, and whether it has the fast-math hint.
    std::string layer;
    bool fast_math = false;

    /// As it was laid out. Nothing unless the failure is that of one call.
    std::optional<Call> call;
    const Question* question = &questions::run;
    MemoryLayout layout = MemoryLayout::banded;
    std::optional<Tolerance> tolerance;

    /// The last failed. Those before it are kept because a backend may remember them.
    std::vector<Run> runs;
    /// Of the last run.
    std::vector<Output> outputs;
    std::vector<Kernel> kernels;
};

}  // namespace assay
