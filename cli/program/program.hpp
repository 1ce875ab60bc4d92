#pragma once

#include <string>

namespace assay::cli {

/// "0.1.0".
std::string version();

/// The whole command line, with every command and suite that is linked in. Returns the exit code.
int run_program(int argc, const char* const* argv);

}  // namespace assay::cli
