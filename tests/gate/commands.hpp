// The parts that the commands of these tests are made of.
#pragma once

#include <gmock/gmock.h>

#include "assay/tests/cli/program.hpp"

namespace assay::test {

/// The shipped example.
inline const std::string relu = ASSAY_BUILD_DIR "/tests/plugins/relu.so";
inline const std::string refusal =
    "faulty/FullyConnectedLayer/Float/FP32/Refuse@input=2x9:n=9:weights.shape=9x8";

/// Runs the cases from 1 to 3 of the plug-in "faulty".
inline Words three_cases(const Words& more = {}) {
    return Words{"--plugin", faulty} + first_cases(3) + more;
}

inline Ending expect_exit(int exit_code, const Words& arguments, const Words& variables = {}) {
    Ending ending = run_to_end(Words{"env"} + variables + Words{program} + arguments);
    EXPECT_EQ(ending.exit_code, exit_code) << testing::PrintToString(arguments) << ending;
    return ending;
}

inline std::string last_line(const Ending& ending) {
    const Words lines = lines_of(ending.out);
    return lines.empty() ? "" : lines.back();
}

}  // namespace assay::test
