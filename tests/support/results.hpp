#pragma once

#include <string>
#include <vector>

namespace assay::test {

/// All that a JSON report says of its run and of each case, but for times and how it was started.
std::vector<std::string> results_in(const std::string& report);

}  // namespace assay::test
