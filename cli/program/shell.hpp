#pragma once

#include <string>
#include <vector>

namespace assay::cli {

/// The words as a line for a shell, quoted only where they need to be. Control characters and invalid UTF-8,
/// which no report could carry, take the form $'\033' of bash and POSIX.1-2024.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace assay::cli
