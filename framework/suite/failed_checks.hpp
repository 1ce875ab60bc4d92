#pragma once

#include <functional>
#include <string>
#include <vector>

namespace assay {

/// Runs `body`, and returns what went wrong in it: failed checks, an exception, or that it checked nothing.
std::vector<std::string> failures_of(const std::function<void()>& body);

}  // namespace assay
