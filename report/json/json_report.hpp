// The JSON report of docs/reports.md.
#pragma once

#include <iosfwd>

#include "assay/framework/results/result.hpp"
#include "assay/framework/results/verdict.hpp"

namespace assay::report {

/// Writes a case to a line. The text is valid whatever the records hold.
void write_json(std::ostream& out, const RunRecord& run, const Gate& gate);

/// All that a JSON report holds.
struct StoredRun {
    /// For messages.
    std::string path;
    RunRecord run;
    Gate gate;
};

/// Throws InputError that names the file and the place.
StoredRun read_json_report(const std::string& path);

/// `text` as a JSON string, with its quotes.
std::string json_string(const std::string& text);

}  // namespace assay::report
