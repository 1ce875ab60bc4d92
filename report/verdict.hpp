// The one rule that turns results into a verdict. The exit code and every report follow it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/framework/runner/result.hpp"

namespace assay::report {

/// The values are the program's exit codes.
enum class Verdict { passed = 0, failed = 1, none = 2 };

/// "passed", "failed" or "none".
std::string_view to_string(Verdict verdict);

/// What the user expects of a run.
struct Gate {
    bool fail_on_skip = false;
    /// The run is one shard of a selection that has cases, so it may have none itself.
    bool may_be_empty = false;

    /// Whether this result fails the run.
    bool is_red(const CaseResult& result) const;

    /// Why the run cannot pass however its cases went: it is incomplete, or it checked nothing.
    std::optional<std::string> objection(const RunRecord& run) const;

    /// A red case fails even an incomplete run.
    Verdict verdict(const RunRecord& run) const;
};

}  // namespace assay::report
