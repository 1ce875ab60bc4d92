#include "assay/framework/runner/selection.hpp"

#include <algorithm>
#include <unordered_set>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/suite/listed_case.hpp"
#include "assay/framework/suite/registry.hpp"

namespace assay {
namespace {

constexpr uint64_t most_cases = 20'000'000;

std::string name_of(const Test& test, size_t row) {
    try {
        return Case(test, test.rows[row]).name();
    } catch (const InputError& error) {
        throw InputError(test.fixture->op + "/" + test.name + ", row " + std::to_string(row + 1) + ": " +
                         error.what());
    }
}

/// Takes the backend, if there is one, off the front of a name.
std::optional<uint32_t> take_backend(std::string_view& name, const std::vector<std::string>& backends) {
    const std::string_view first = name.substr(0, name.find('/'));
    for (uint32_t backend = 0; backend < backends.size() && first != name; ++backend) {
        if (equal_ignoring_case(first, backends[backend])) {
            name.remove_prefix(first.size() + 1);
            return backend;
        }
    }
    const std::string_view rest = name.substr(std::min(first.size() + 1, name.size()));
    for (const auto& fixture : registered_fixtures()) {
        if (rest.starts_with(fixture->op + "/")) {
            throw InputError("case '" + std::string(name) + "': its backend " + std::string(first) +
                             " is not one of those in this run, " + join(backends, ", ") +
                             "; give its --backend or --plugin");
        }
    }
    return std::nullopt;
}

/// Lets a case run on one more backend, or on all.
void want(std::vector<bool>& wanted, std::optional<uint32_t> backend) {
    for (uint32_t each = 0; each < wanted.size(); ++each) {
        wanted[each] = wanted[each] || backend.value_or(each) == each;
    }
}

}  // namespace

bool Criteria::matches(const std::string& name) const {
    const auto found = [&](const Pattern& pattern) { return pattern.found_in(name); };
    return (filters.empty() || std::any_of(filters.begin(), filters.end(), found)) &&
           std::all_of(requirements.begin(), requirements.end(), found) &&
           std::none_of(excludes.begin(), excludes.end(), found);
}

Selection::Selection(std::vector<std::string> backends, const Criteria& criteria)
    : backends_(std::move(backends)) {
    if (criteria.names.empty()) {
        tests_ = registered_tests();
    }
    // A case that is named twice, or for two backends, is one case.
    std::map<std::string, size_t> tests_by_name;
    std::vector<std::vector<bool>> wanted;
    for (std::string_view name : criteria.names) {
        const std::optional<uint32_t> backend = take_backend(name, backends_);
        std::vector<TestPtr> tests = listed_tests_for(name);
        if (tests.empty()) {
            tests.push_back(test_for_name(name));
        }
        for (const TestPtr& test : tests) {
            const auto [found, is_new] =
                tests_by_name.emplace(test->only_backend + name_of(*test, 0), tests_.size());
            if (is_new) {
                tests_.push_back(test);
                wanted.emplace_back(backends_.size(), false);
            }
            want(wanted[found->second], backend);
        }
    }
    select(criteria, wanted);
}

Selection::Selection(std::vector<std::string> backends, const Criteria& criteria, std::vector<TestPtr> tests)
    : backends_(std::move(backends)), tests_(std::move(tests)) {
    std::vector<std::vector<bool>> wanted;
    for (std::string_view name : criteria.names) {
        const std::optional<uint32_t> backend = take_backend(name, backends_);
        const auto found = std::ranges::find_if(
            tests_, [&](const TestPtr& test) { return test->rows.size() == 1 && name_of(*test, 0) == name; });
        if (found == tests_.end()) {
            throw InputError("there is no case '" + std::string(name) + "'");
        }
        wanted.resize(tests_.size(), std::vector<bool>(backends_.size(), false));
        want(wanted[found - tests_.begin()], backend);
    }
    select(criteria, wanted);
}

void Selection::select(const Criteria& criteria, const std::vector<std::vector<bool>>& wanted) {
    for (const TestPtr& test : tests_) {
        positions_ += test->rows.size();
    }
    if (positions_ > most_cases) {
        throw InputError("the suites hold " + std::to_string(positions_) +
                         " cases, and the limit is 20 million");
    }
    std::unordered_set<size_t> seen;
    uint64_t first = 0;
    for (size_t index = 0; index < tests_.size(); first += tests_[index++]->rows.size()) {
        const Test& test = *tests_[index];
        const bool in_mode =
            overlap(test.mode, criteria.mode) && criteria.kind.value_or(test.kind) == test.kind;
        for (size_t row = 0; in_mode && row < test.rows.size(); ++row) {
            const std::string name = name_of(test, row);
            if (!seen.insert(std::hash<std::string>()(test.only_backend + name)).second) {
                throw InputError("two cases have the name " + name);
            }
            Entry entry{&test, row, first + row, {}};
            for (uint32_t backend = 0; backend < backends_.size(); ++backend) {
                const std::string full_name = backends_[backend] + "/" + name;
                if (test.runs_on(backends_[backend]) && (wanted.empty() || wanted[index][backend]) &&
                    criteria.matches(full_name) &&
                    (!criteria.ids || criteria.ids->contains(id_of(entry, backend)))) {
                    entry.backends.push_back(backend);
                    fingerprint_ += Random(id_of(entry, backend)).fork(full_name).bits(0);
                }
            }
            size_of_all_shards_ += entry.backends.size();
            if (!entry.backends.empty()) {
                entries_.push_back(std::move(entry));
            }
        }
    }
    size_ = size_of_all_shards_;
    if (criteria.shard.count > 1) {
        keep_only(criteria.shard);
    }
}

/// A case stays with all its backends, which share its reference.
void Selection::keep_only(const Shard& shard) {
    std::vector<uint64_t> costs;
    costs.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        costs.push_back(entry.backends.size() *
                        estimated_cost(Case(*entry.test, entry.test->rows[entry.row])));
    }
    const std::vector<bool> is_own = share_of(shard, costs);
    std::vector<Entry> own;
    size_ = 0;
    for (size_t index = 0; index < entries_.size(); ++index) {
        if (is_own[index]) {
            size_ += entries_[index].backends.size();
            own.push_back(std::move(entries_[index]));
        }
    }
    entries_ = std::move(own);
}

void Selection::for_each(const std::function<void(uint64_t, Mode, const std::string&)>& visit) const {
    for (uint32_t backend = 0; backend < backends_.size(); ++backend) {
        for (const Entry& entry : entries_) {
            if (std::binary_search(entry.backends.begin(), entry.backends.end(), backend)) {
                visit(id_of(entry, backend), entry.test->mode,
                      backends_[backend] + "/" + name_of(*entry.test, entry.row));
            }
        }
    }
}

}  // namespace assay
