#include "assay/cli/running/listing.hpp"

#include <fmt/core.h>

#include <ostream>
#include <utility>

#include "assay/report/json/json_report.hpp"

namespace assay::cli {
namespace {

const char* mode_word(Mode mode) {
    if (mode == Mode::disabled) {
        return "DISABLED";
    }
    if (overlap(mode, Mode::precommit)) {
        return overlap(mode, Mode::nightly) ? "ALL" : "PRECOMMIT";
    }
    return overlap(mode, Mode::nightly) ? "NIGHTLY" : overlap(mode, Mode::quick) ? "QUICK" : "EXHAUSTIVE";
}

/// ACL's words for what the suites' marks say of the selected cases.
class StatusWords {
public:
    explicit StatusWords(const Selection& selection) {
        for (const Selection::Entry& entry : selection.entries()) {
            const Test& test = *entry.test;
            for (size_t index = 0; !test.marks.empty() && index < entry.backends.size(); ++index) {
                const uint32_t backend = entry.backends[index];
                if (const auto mark = test.expectation(Case(test, test.rows[entry.row]).row(),
                                                       selection.backends()[backend])) {
                    marked_[selection.id_of(entry, backend)] =
                        mark->status == Status::skipped ? "DISABLED" : "EXPECTED_FAILURE";
                }
            }
        }
    }

    const char* of(uint64_t id) const { return marked_.contains(id) ? marked_.at(id) : "ACTIVE"; }

private:
    std::map<uint64_t, const char*> marked_;
};

void write_json_listing(std::ostream& out, const Selection& selection) {
    const StatusWords statuses(selection);
    out << "{\"list_tests\": {";
    const char* separator = "\n";
    selection.for_each([&](uint64_t id, Mode mode, const std::string& name) {
        out << std::exchange(separator, ",\n")
            << fmt::format(R"(  "{}": {{"name": {}, "mode": "{}", "status": "{}"}})", id,
                           report::json_string(name), mode_word(mode), statuses.of(id));
    });
    out << "\n}}\n";
}

}  // namespace

void write_listing(std::ostream& out, const Selection& selection, Listing listing) {
    if (listing == Listing::json) {
        write_json_listing(out, selection);
        return;
    }
    const StatusWords statuses(selection);
    selection.for_each([&](uint64_t id, Mode mode, const std::string& name) {
        if (listing == Listing::with_ids) {
            out << fmt::format("[{}, {}, {}] ", id, mode_word(mode), statuses.of(id));
        }
        out << name << '\n';
    });
}

}  // namespace assay::cli
