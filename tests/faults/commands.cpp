#include "assay/tests/faults/commands.hpp"

#include <filesystem>

namespace assay::test {

Ending through(const std::string& script, const Words& arguments) {
    return run_to_end(Words{"bash", "-o", "pipefail", "-c", script, "bash", program} + arguments);
}

Ending capped(const Words& arguments, int mebibytes) {
    const std::string memory = memory_can_be_capped() ? " -v " + std::to_string(mebibytes << 10) : "";
    return through("ulimit -c 0 -t 20" + memory + R"( && exec "$@")", arguments);
}

bool memory_can_be_capped() {
    // A sanitizer cannot start, and must not file that as a report.
    static const bool starts =
        through(R"(unset {A,UB,T}SAN_OPTIONS; ulimit -c 0 -v 4000000 && "$@")", {"--version"}).exit_code == 0;
    return starts;
}

Ending with_own_mounts(const std::string& script, const Words& arguments) {
    return run_to_end(
        Words{"unshare", "--map-root-user", "--mount", "bash", "-e", "-c", script, "bash", program} +
        arguments);
}

bool has_own_mounts() {
    return with_own_mounts("mount -t tmpfs none /sys/fs/cgroup", {}).exit_code == 0;
}

void expect_no_verdict(const Ending& ending, const std::string& message) {
    EXPECT_EQ(ending.exit_code, 2) << ending;
    EXPECT_THAT(ending.out + ending.err, testing::HasSubstr(message));
}

void EachCommand::SetUp() {
    if (GetParam() == "onnx" && !(HAS_ONNX && std::filesystem::exists(onnx_case))) {
        GTEST_SKIP() << "it needs libonnx-dev and libonnx-testdata";
    }
}

Words EachCommand::passing_on(const std::string& plugin) const {
    const std::string& command = GetParam();
    // With its name given, no worker is started just to ask for it.
    const Words start{command, "--plugin", "faulty=" + plugin};
    if (command == "explore") {
        return start + Words{"--count=1", "--jobs=1", "--size=200", "--seeds=1", "--case", case_name(1)};
    }
    return start + (command == "shrink" ? Words{case_name(1), "--seeds=1"} : first_cases(1));
}

Words EachCommand::passing() const {
    const std::string& command = GetParam();
    if (command == "audit") {
        return {command, "--case", case_name(1, "CL"), "--profile=ieee", "--only=legal"};
    }
    if (command == "compare") {
        const std::string tensor = ASSAY_SOURCE_DIR "/tests/formats/data/npy/f4.npy";
        return {command, tensor, tensor};
    }
    if (command == "onnx") {
        return {command, onnx_case, "--case=Reference/Onnx/test_abs", "--launcher=absent-launcher"};
    }
    if (command == "merge" || command == "report" || command == "diff") {
        const std::string report = inputs_ / "run.json";
        assay(Words{"--plugin", faulty, "--json-file", report} + first_cases(1));
        return Words{command} + Words(command == "diff" ? 2 : 1, report);
    }
    return passing_on(faulty);
}

}  // namespace assay::test
