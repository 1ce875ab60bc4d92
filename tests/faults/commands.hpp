// Every command with input on which it passes, and ways to run one in bad surroundings.
#pragma once

#include <gmock/gmock.h>

#include "assay/tests/cli/program.hpp"

namespace assay::test {

inline const std::string onnx_case = "/usr/share/libonnx-testdata/data/node/test_abs";

/// Runs a script of bash, in which "$@" is assay with the arguments.
Ending through(const std::string& script, const Words& arguments);

/// Runs assay in `mebibytes` of address space, and with so little CPU time that only small work ends.
Ending capped(const Words& arguments, int mebibytes = 500);
/// A sanitizer reserves terabytes, and so cannot start under a cap.
bool memory_can_be_capped();

/// The same as through(), with mounts of its own that nobody else sees. Not every system allows that.
Ending with_own_mounts(const std::string& script, const Words& arguments);
bool has_own_mounts();

/// Expects exit code 2, and `message` on either stream.
void expect_no_verdict(const Ending& ending, const std::string& message);

/// The parameter is the command's name.
class EachCommand : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override;

    /// Makes the input files, in `inputs_`.
    Words passing() const;
    /// Of a command that runs cases: with this plug-in, and without a word about reports.
    Words passing_on(const std::string& plugin) const;

    ScratchFolder inputs_;
    ScratchFolder folder_;
};

inline const auto name_of_command = [](const auto& each) { return each.param; };

inline const Words all_commands{"run",     "list",   "audit", "compare", "onnx",  "qualify",
                                "explore", "shrink", "merge", "diff",    "report"};
inline const Words commands_with_json{"run",     "audit", "compare", "onnx",  "qualify",
                                      "explore", "merge", "diff",    "report"};
inline const Words commands_with_baselines{"run", "onnx", "qualify", "explore", "merge", "report"};
inline const Words commands_with_workers{"run", "qualify", "explore", "shrink"};

}  // namespace assay::test
