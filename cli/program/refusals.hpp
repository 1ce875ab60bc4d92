// What to tell a user whose argument has no place.
#pragma once

#include <string>

#include "assay/cli/program/command.hpp"

namespace assay::cli {

std::string refuse_command(const std::string& word);

/// Says whether it is another command's option, one of ACL's, or close to one of `options`.
std::string refuse_argument(const std::string& argument, const CommandInfo& command, const Options& options);

}  // namespace assay::cli
