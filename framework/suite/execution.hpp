#pragma once

#include "assay/framework/check/examine.hpp"
#include "assay/framework/results/result.hpp"
#include "assay/framework/suite/case.hpp"
#include "assay/framework/suite/options.hpp"

namespace assay {

/// A case on a device: what the check of a test works with.
struct Execution {
    const Case& which;
    const RunOptions& options;
    /// A check may leave its call here for the case's next backend, which then shares its reference.
    std::optional<PreparedCall>& prepared;
    Examination examination;
    /// For what a report says of the case beyond its check's result, such as a driver's defect.
    CaseResult& record;

    Random random() const { return which.random(options.seed); }
};

/// The check of every test whose rows are calls of an operator.
void check_operator_case(const Execution& execution);

}  // namespace assay
