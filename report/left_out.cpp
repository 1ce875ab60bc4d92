#include "assay/report/left_out.hpp"

#include <fmt/core.h>

#include <set>

#include "assay/framework/core/text.hpp"
#include "assay/report/text.hpp"

namespace assay::report {
namespace {

constexpr size_t most_options_named = 4;
constexpr size_t widest_option = 100;

std::string narrowing_text(const std::vector<std::string>& options) {
    std::vector<std::string> shown;
    for (size_t i = 0; i < std::min(options.size(), most_options_named); ++i) {
        shown.push_back(shorten(one_line(options[i]), widest_option));
    }
    const size_t others = options.size() - shown.size();
    return "narrowed by " + join(shown, " ") + (others > 0 ? fmt::format(" and {} more", others) : "");
}

/// Nothing if that is true of all, since then the run has no verdict, which says so.
std::vector<std::string> backends_that_computed_nothing(const RunRecord& run) {
    std::set<std::string_view> asked;
    std::set<std::string_view> computed;
    for (const CaseResult& result : run.results) {
        if (result.computes) {
            (result.status == Status::skipped ? asked : computed).insert(result.backend);
        }
    }
    std::erase_if(asked, [&](std::string_view each) { return computed.empty() || computed.contains(each); });
    return {asked.begin(), asked.end()};
}

}  // namespace

std::vector<std::string> common_narrowing(const RunRecord& run) {
    std::vector<std::string> common = run.narrowed_by;
    std::erase_if(common, [](const std::string& each) { return each.starts_with(shard_variable); });
    return common;
}

std::string absence_text(const AbsentBackend& absent, const Gate& gate) {
    return absent.backend + " is not installed" + (gate.fail_on_skip ? ", which --fail-on-skip forbids" : "");
}

std::vector<std::string> left_out_of(const RunRecord& run, const Gate& gate) {
    std::vector<std::string> phrases;
    if (const Shard& shard = run.identity.shard; shard.count > 1) {
        phrases.push_back(fmt::format("shard {} of {}", shard.index + 1, shard.count));
    }
    if (!run.narrowed_by.empty()) {
        phrases.push_back(narrowing_text(run.narrowed_by));
    }
    if (run.identity.configure_only) {
        phrases.emplace_back("--configure-only ran no operator");
    }
    for (const AbsentBackend& absent : run.absent) {
        phrases.push_back(one_line(absence_text(absent, gate)));
    }
    if (const std::vector<std::string> idle = backends_that_computed_nothing(run); !idle.empty()) {
        phrases.push_back("nothing was computed on " + one_line(join(idle, ", ")));
    }
    return phrases;
}

}  // namespace assay::report
