#pragma once

#include <string>

#include "assay/cli/program/command.hpp"

namespace assay::cli {

/// The list of commands.
std::string program_help();

/// The usage, options and examples of a command.
std::string command_help(const CommandInfo& command, const Options& options);

}  // namespace assay::cli
