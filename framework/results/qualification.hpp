// Whether a run qualifies its driver, and what it left out. All of it is for runs with a `qualification`.
#pragma once

#include "assay/framework/results/result.hpp"
#include "assay/framework/results/verdict.hpp"

namespace assay::report {

inline constexpr std::string_view not_conformance =
    "This is not Khronos conformance: assay is not the Khronos test suite, and its result confers no "
    "conformance claim.";

bool is_driver_case(const CaseResult& result);
/// On any try, and whether that was known or not.
bool has_failed(const CaseResult& result);

struct Outcome {
    /// A run without a failure is `incomplete` if something did not run, and else `restricted` if the user
    /// left something out.
    enum class Kind { qualified, failed, incomplete, restricted };

    Kind kind;
    /// One sentence.
    std::string reason;

    bool is_qualified() const { return kind == Kind::qualified; }
    std::string_view label() const {
        return is_qualified() ? "QUALIFIED" : kind == Kind::incomplete ? "INCOMPLETE" : "NOT QUALIFIED";
    }
};

Outcome outcome_of(const RunRecord& run);

/// Something that a run says nothing about.
struct Gap {
    /// "restriction", "not_run", "operator", "known", "skips" or "level".
    std::string_view kind;
    std::string text;
    /// 0 where they are not counted.
    size_t cases = 0;
};

std::vector<Gap> gaps_of(const RunRecord& run);

/// Why a run whose every case is as expected must not pass.
struct Objection {
    Verdict verdict;
    std::string text;
};

/// An unrestricted run passes only if it qualifies, or would but for failures that baselines list. Nothing
/// for a run that is no qualification.
std::optional<Objection> objection_to_qualification(const RunRecord& run);

}  // namespace assay::report
