// Runs assay on the OpenCL or the GLES backend.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>

#include "assay/tests/support/child.hpp"

namespace assay::test::gpu {

using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* large_kernels = "ASSAY_LARGE_KERNELS=1";
constexpr const char* tampered = "LD_PRELOAD=" ASSAY_BUILD_DIR "/tests/plugins/tamper.so";

/// `prefix` is given to env: variables, and then perhaps a program that starts assay.
inline Ending run_assay(const Words& prefix, const std::string& backend, const Words& arguments) {
    Words command{"/usr/bin/env"};
    command.insert(command.end(), prefix.begin(), prefix.end());
    command.insert(command.end(),
                   {ASSAY_BUILD_DIR "/assay", "--backend=" + backend, "--jobs=1", "--fail-on-skip"});
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_to_end(command);
}

inline bool is_built(const std::string& backend) {
    return std::filesystem::exists(backend == "CL" ? ASSAY_BUILD_DIR "/plugins/cl.so"
                                                   : ASSAY_BUILD_DIR "/plugins/gles.so");
}

inline void expect_pass(const Ending& ending, const std::string& device) {
    EXPECT_EQ(ending.exit_code, 0) << ending;
    EXPECT_THAT(ending.out, HasSubstr(device));
}

inline Ending run_cases(const Words& prefix, const std::string& backend, const Words& names,
                        Words arguments = {}) {
    const std::string option = "--case=" + backend + "/";
    for (const std::string& name : names) {
        arguments.push_back(option + name);
    }
    return run_assay(prefix, backend, arguments);
}

}  // namespace assay::test::gpu
