#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

/// Splits a command at blanks, with a POSIX shell's quotes and backslashes. Expands nothing.
/// Throws InputError for a quote that is not closed.
std::vector<std::string> shell_words(std::string_view command);

}  // namespace assay
