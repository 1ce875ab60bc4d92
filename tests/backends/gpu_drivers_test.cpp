// The OpenCL and GLES backends on real drivers, where precommit on the default devices does not take them.
#include <gmock/gmock.h>

#include <filesystem>

#include "assay/tests/support/child.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

/// `prefix` is given to env: variables, and then perhaps a program that starts assay.
Ending run_assay(const Words& prefix, const std::string& backend, const Words& arguments) {
    Words command{"/usr/bin/env"};
    command.insert(command.end(), prefix.begin(), prefix.end());
    command.insert(command.end(),
                   {ASSAY_BUILD_DIR "/assay", "--backend=" + backend, "--jobs=1", "--fail-on-skip"});
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_to_end(command);
}

bool is_built(const std::string& backend) {
    return std::filesystem::exists(backend == "CL" ? ASSAY_BUILD_DIR "/plugins/cl.so"
                                                   : ASSAY_BUILD_DIR "/plugins/gles.so");
}

void expect_pass(const Ending& ending, const std::string& device) {
    EXPECT_EQ(ending.exit_code, 0) << ending;
    EXPECT_THAT(ending.out, HasSubstr(device));
}

class GpuBackend : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (!is_built(GetParam())) {
            GTEST_SKIP() << "the backend was not built";
        }
    }

    static void expect_cases_pass(const Words& names) {
        Words arguments;
        for (const std::string& name : names) {
            arguments.push_back("--case=" + GetParam() + "/" + name);
        }
        expect_pass(run_assay({}, GetParam(), arguments), std::to_string(names.size()) + " passed");
    }
};

TEST_P(GpuBackend, SumsMoreTermsThanLlvmpipeLoopsOver) {
    expect_cases_pass({"FullyConnectedLayer/Float/FP32/Long@input=2x70001:n=3:bias=true",
                       "FullyConnectedLayer/Float/FP16/Long@input=8193:n=5:transpose_weights=false",
                       "FullyConnectedLayer/Quantized/QASYMM8/Long@input=3x16384:n=5:memory=padded"});
}

TEST_P(GpuBackend, WalksMoreAxesThanAKernelHas) {
    expect_cases_pass(
        {"ArithmeticAddition/Float/FP32/Deep@input1=2x1x3x1x2x1x2x5:input2=3x1x2x1x2x1x5",
         "ArithmeticAddition/Integer/U8/Deep@input1=2x3x2x2x3x5:input2=2x3x2x2x3x5:memory=padded"});
}

TEST_P(GpuBackend, SaysWhatToInstallWithoutADriver) {
    const ScratchFolder empty;
    const Ending ending = run_assay(
        {"OCL_ICD_VENDORS=" + empty / "", "__EGL_VENDOR_LIBRARY_DIRS=" + empty / ""}, GetParam(), {});
    EXPECT_EQ(ending.exit_code, 2) << ending;
    EXPECT_THAT(ending.err, HasSubstr(GetParam() == "CL" ? "pocl-opencl-icd" : "libegl-mesa0"));
}

INSTANTIATE_TEST_SUITE_P(Each, GpuBackend, testing::Values("CL", "GLES"),
                         [](const auto& instance) { return instance.param; });

/// Names in which no size has three digits.
constexpr const char* exclude_large = "--exclude=[=x][0-9]{3,}(x|:|$)";

TEST(GpuDrivers, ASlicePassesOnRusticl) {
    if (!is_built("CL") || !std::filesystem::exists("/etc/OpenCL/vendors/rusticl.icd")) {
        GTEST_SKIP() << "needs the CL backend and mesa-opencl-icd";
    }
    expect_pass(run_assay({"OCL_ICD_VENDORS=rusticl.icd", "RUSTICL_ENABLE=llvmpipe"}, "CL",
                          {exclude_large, "--shard=1/4"}),
                "rusticl");
}

TEST(GpuDrivers, ASlicePassesOnSoftpipe) {
    if (!is_built("GLES")) {
        GTEST_SKIP() << "needs the GLES backend";
    }
    expect_pass(
        run_assay({"GALLIUM_DRIVER=softpipe"}, "GLES", {"--device=softpipe", exclude_large, "--shard=1/12"}),
        "OpenGL ES 3.1");
}

// Oclgrind exits with 0 whatever it finds, and logs to stderr: a log file would be emptied by each new
// context.
TEST(GpuDrivers, OclgrindFindsNoOverrunAndNoRace) {
    if (!is_built("CL") || run_to_end({"/usr/bin/env", "oclgrind", "--version"}).exit_code != 0) {
        GTEST_SKIP() << "needs the CL backend and oclgrind";
    }
    const Ending ending = run_assay({"oclgrind", "--data-races", "--uniform-writes", "--check-api"}, "CL",
                                    {"--in-process", "--filter=memory=tight", exclude_large});
    expect_pass(ending, "Oclgrind");
    EXPECT_EQ(ending.err, "");
}

}  // namespace
}  // namespace assay::test
