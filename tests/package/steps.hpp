// What a user does with assay once they have it. Each step throws, with all that was printed, if it fails.
#pragma once

#include <string>

#include "assay/tests/cli/program.hpp"

namespace assay::test {

/// Returns standard output.
std::string succeed(const Words& command);

/// Configures and builds a CMake project, with the compiler that built assay.
void build_project(const std::string& source, const std::string& build, const Words& options);

/// Runs a project's tests, and returns the log.
std::string test_project(const std::string& build);

/// Expects precommit cases to pass on CL, NEON and GLES: those that `filter` finds.
void expect_three_backends(const std::string& path_of_program, const std::string& filter);

}  // namespace assay::test
