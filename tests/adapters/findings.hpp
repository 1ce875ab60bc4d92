// The defects of docs/findings.md, and how to know a failure as one of them.
#pragma once

#include <map>
#include <string>

namespace assay::test {

/// The heading of the finding that a failed case shows, or "" if it is none of them.
std::string finding_for(const std::string& case_name, const std::string& error);

/// The case that docs/findings.md gives under each heading, or "" if it gives none.
std::map<std::string, std::string> documented_cases();

}  // namespace assay::test
