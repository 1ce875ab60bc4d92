#pragma once

namespace assay::cli {

/// The whole command line, with every command and suite that is linked in. Returns the exit code.
int run_program(int argc, const char* const* argv);

}  // namespace assay::cli
