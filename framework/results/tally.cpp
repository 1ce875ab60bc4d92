#include "assay/framework/results/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace assay::report {

void Tally::add(const CaseResult& result) {
    ++counts_[static_cast<size_t>(result.status)];
    weak_ += result.weak ? 1 : 0;
    bound_used_ = std::max(bound_used_, result.bound_used);
    seconds_ += result.seconds;
}

size_t Tally::total() const {
    return std::accumulate(counts_.begin(), counts_.end(), size_t{0});
}

size_t Tally::failures() const {
    return total() - (*this)[Status::passed] - (*this)[Status::skipped];
}

std::string Tally::text() const {
    std::string text;
    for (const Status status : all_statuses) {
        if ((*this)[status] > 0) {
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", (*this)[status], status_text(status));
        }
    }
    return text.empty() ? "no case ran" : text;
}

Tally tally(const std::vector<CaseResult>& results) {
    Tally sum;
    for (const CaseResult& result : results) {
        sum.add(result);
    }
    return sum;
}

std::string status_text(Status status) {
    std::string text(to_string(status));
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
}

std::vector<Group> group_by(const std::vector<CaseResult>& results,
                            const std::function<std::optional<std::string>(const CaseResult&)>& key_of) {
    std::vector<Group> groups;
    std::unordered_map<std::string, size_t> index_of;
    for (const CaseResult& result : results) {
        const std::optional<std::string> key = key_of(result);
        if (!key) {
            continue;
        }
        const auto [entry, is_new] = index_of.try_emplace(*key, groups.size());
        Group& group = is_new ? groups.emplace_back(Group{*key}) : groups[entry->second];
        group.members.push_back(&result);
        group.tally.add(result);
    }
    return groups;
}

std::vector<Group> group_by_backend_and_operator(const std::vector<CaseResult>& results) {
    return group_by(results, [](const CaseResult& result) { return result.backend + "/" + result.op; });
}

}  // namespace assay::report
