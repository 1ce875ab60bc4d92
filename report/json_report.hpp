#pragma once

#include <iosfwd>

#include "assay/framework/runner/result.hpp"
#include "assay/report/verdict.hpp"

namespace assay::report {

/// Writes the JSON report of docs/reports.md, a case to a line. It is valid whatever the records hold:
/// invalid UTF-8 becomes U+FFFD, an infinity the largest double, and NaN null.
void write_json(std::ostream& out, const RunRecord& run, const Gate& gate);

/// `text` as a JSON string, with its quotes.
std::string json_string(const std::string& text);

}  // namespace assay::report
