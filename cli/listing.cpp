#include "assay/cli/listing.hpp"

#include <fmt/core.h>

#include <ostream>
#include <utility>

#include "assay/report/json_report.hpp"

namespace assay::cli {
namespace {

const char* mode_word(Mode mode) {
    if (overlap(mode, Mode::precommit)) {
        return overlap(mode, Mode::nightly) ? "ALL" : "PRECOMMIT";
    }
    return overlap(mode, Mode::nightly) ? "NIGHTLY" : overlap(mode, Mode::quick) ? "QUICK" : "EXHAUSTIVE";
}

void write_json_listing(std::ostream& out, const Selection& selection) {
    out << "{\"list_tests\": {";
    const char* separator = "\n";
    selection.for_each([&](uint64_t id, Mode mode, const std::string& name) {
        out << std::exchange(separator, ",\n")
            << fmt::format(R"(  "{}": {{"name": {}, "mode": "{}", "status": "ACTIVE"}})", id,
                           report::json_string(name), mode_word(mode));
    });
    out << "\n}}\n";
}

}  // namespace

void write_listing(std::ostream& out, const Selection& selection, Listing listing) {
    if (listing == Listing::json) {
        write_json_listing(out, selection);
        return;
    }
    selection.for_each([&](uint64_t id, Mode mode, const std::string& name) {
        if (listing == Listing::with_ids) {
            out << fmt::format("[{}, {}, ACTIVE] ", id, mode_word(mode));
        }
        out << name << '\n';
    });
}

}  // namespace assay::cli
