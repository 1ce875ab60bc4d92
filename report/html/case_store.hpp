// All the cases of a page, packed, so that only those on show cost the browser anything.
#pragma once

#include <string>
#include <vector>

#include "assay/framework/results/result.hpp"
#include "assay/framework/results/verdict.hpp"
#include "assay/report/html/page.hpp"

namespace assay::report::html {

/// They point into the store's run.
using Cases = std::vector<const CaseResult*>;

/// What a link to some cases does.
struct Target {
    /// What the cases have in common.
    std::string title;
    /// Where it leads without JavaScript.
    std::string section = "cases";
    /// A value of the search's "Order".
    std::string order;
};

/// The run must outlive it.
class CaseStore {
public:
    CaseStore(const RunRecord& run, const Gate& gate);

    /// A link that narrows the search to these cases.
    Html link(const Cases& cases, const Target& target, const Html& content);

    /// A case that can be read without JavaScript.
    Html entry(const CaseResult& result, bool is_open) const;

    /// The search and its data. Make every link first.
    Html search() const;

private:
    size_t index_of(const CaseResult& result) const { return &result - run_.results.data(); }
    Html details(const CaseResult& result) const;
    Html packed_index() const;
    Html packed_details() const;

    const RunRecord& run_;
    Gate gate_;
    std::vector<bool> abridged_;
    /// For each case, the numbers of the links that lead to it, with a space on either side of each.
    std::vector<std::string> sets_;
    size_t links_ = 0;
};

}  // namespace assay::report::html
