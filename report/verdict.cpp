#include "assay/report/verdict.hpp"

#include <algorithm>
#include <array>

#include "assay/framework/core/text.hpp"
#include "assay/report/tally.hpp"
#include "assay/report/text.hpp"

namespace assay::report {
namespace {

std::string why_incomplete(const RunRecord& run) {
    const std::string left = run.not_run == 0 ? "" : ", with " + count_of(run.not_run, "case") + " not run";
    return "the run is incomplete" + left + (run.stop_reasons.empty() ? "" : ": ") +
           join(run.stop_reasons, "; ");
}

}  // namespace

std::string_view to_string(Verdict verdict) {
    constexpr std::array<std::string_view, 3> words{"passed", "failed", "none"};
    return words[static_cast<size_t>(verdict)];
}

bool Gate::is_red(const CaseResult& result) const {
    return is_unexpected(result) || (fail_on_skip && result.status == Status::skipped && !result.expected);
}

std::optional<std::string> Gate::objection(const RunRecord& run) const {
    if (!run.complete()) {
        return why_incomplete(run);
    }
    if (run.results.empty()) {
        return may_be_empty ? std::nullopt : std::optional<std::string>("no case was selected");
    }
    if (tally(run.results)[Status::skipped] == run.results.size()) {
        return "every case was skipped, so nothing was checked";
    }
    return std::nullopt;
}

Verdict Gate::verdict(const RunRecord& run) const {
    if (std::any_of(run.results.begin(), run.results.end(), [&](const auto& each) { return is_red(each); })) {
        return Verdict::failed;
    }
    return objection(run) ? Verdict::none : Verdict::passed;
}

}  // namespace assay::report
