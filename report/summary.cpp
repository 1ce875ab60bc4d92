#include "assay/report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "assay/report/case_text.hpp"
#include "assay/report/table.hpp"
#include "assay/report/tally.hpp"

namespace assay::report {
namespace {

using Key = std::optional<std::string>;

constexpr size_t most_groups = 12;
constexpr size_t widest_reason = 200;

/// The largest groups first.
std::string groups_text(std::string_view title, std::vector<Group> groups, Painter paint) {
    if (groups.empty()) {
        return {};
    }
    std::stable_sort(groups.begin(), groups.end(),
                     [](const Group& a, const Group& b) { return a.members.size() > b.members.size(); });
    std::string text = paint(Color::bold, title) + "\n";
    size_t rest = 0;
    for (size_t i = 0; i < groups.size(); ++i) {
        const size_t count = groups[i].members.size();
        if (i < most_groups) {
            text += fmt::format("{:7}  {}\n", count, shorten(one_line(groups[i].key), widest_reason));
        } else {
            rest += count;
        }
    }
    if (rest > 0) {
        text += fmt::format("{:7}  of {}\n", rest, count_of(groups.size() - most_groups, "other kind"));
    }
    return text + "\n";
}

std::string causes_text(const RunRecord& run, const Gate& gate, Painter paint) {
    const auto cause = [&](const CaseResult& each) { return gate.is_red(each) ? likely_cause(each) : Key(); };
    return groups_text("Failures", group_by(run.results, cause), paint);
}

std::string skips_text(const RunRecord& run, Painter paint) {
    const auto reason = [](const CaseResult& each) {
        return each.status == Status::skipped ? each.backend + ": " + each.skip_reason : Key();
    };
    return groups_text("Skips", group_by(run.results, reason), paint);
}

std::string known_text(const RunRecord& run, Painter paint) {
    const auto reason = [](const CaseResult& each) {
        return is_failure(each.status) && !is_unexpected(each) ? each.backend + ": " + each.expected->reason
                                                               : Key();
    };
    return groups_text("Known failures", group_by(run.results, reason), paint);
}

std::string share_text(double share) {
    if (!std::isfinite(share)) {
        return "infinite";
    }
    if (share > 0 && share < 0.01) {
        return "<1%";
    }
    return share < 10 ? fmt::format("{:.0f}%", share * 100) : fmt::format("{:.3g}x", share);
}

Table::Cell count_cell(size_t count, Color color) {
    return {std::to_string(count), count > 0 ? color : Color::dim};
}

std::string results_text(const RunRecord& run, Painter paint) {
    if (run.results.empty()) {
        return {};
    }
    std::vector<Table::Column> columns{{"Backend"}, {"Operator"}};
    for (const char* heading :
         {"Passed", "Failed", "Crashed", "Timed out", "Skipped", "Weak", "Bound used"}) {
        columns.push_back({heading, Table::Align::right});
    }
    Table table(columns);
    for (const Group& group : group_by_backend_and_operator(run.results)) {
        const Tally& counts = group.tally;
        const bool judged = counts[Status::passed] + counts[Status::failed] > 0;
        table.add_row({{group.members.front()->backend},
                       {group.members.front()->op},
                       count_cell(counts[Status::passed], Color::none),
                       count_cell(counts[Status::failed], Color::red),
                       count_cell(counts[Status::crashed], Color::red),
                       count_cell(counts[Status::timed_out], Color::red),
                       count_cell(counts[Status::skipped], Color::yellow),
                       count_cell(counts.weak(), Color::none),
                       {judged ? share_text(counts.bound_used()) : "-"}});
    }
    return table.text(paint) + "\n";
}

std::string devices_text(const RunRecord& run, Painter paint) {
    if (run.devices.empty()) {
        return {};
    }
    Table table({{"Backend"}, {"Profile"}, {"Device (driver)"}});
    for (const DeviceRecord& device : run.devices) {
        const std::string driver = device.driver.empty() ? "" : " (" + device.driver + ")";
        table.add_row({{device.backend}, {device.profile}, {device.name + driver}});
    }
    return table.text(paint) + "\n";
}

}  // namespace

std::string summary_text(const RunRecord& run, const Gate& gate, Painter paint) {
    return causes_text(run, gate, paint) + known_text(run, paint) + skips_text(run, paint) +
           devices_text(run, paint) + results_text(run, paint);
}

std::string verdict_label(Verdict verdict, Painter paint) {
    constexpr std::array labels{"PASS", "FAIL", "NO VERDICT"};
    constexpr std::array colors{Color::green, Color::red, Color::yellow};
    return paint(colors[static_cast<size_t>(verdict)], labels[static_cast<size_t>(verdict)]);
}

std::string verdict_text(const RunRecord& run, const Gate& gate, Painter paint) {
    const std::optional<std::string> objection = gate.objection(run);

    const std::string counts = run.results.empty() && !objection
                                   ? "this shard has no cases"
                                   : tally(run.results).text() + " in " + duration_text(run.seconds);
    return fmt::format("{}: {}, seed {}{}\n", verdict_label(gate.verdict(run), paint), counts, run.seed,
                       objection ? "; " + one_line(*objection) : "");
}

}  // namespace assay::report
