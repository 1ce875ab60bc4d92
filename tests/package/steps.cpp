#include "assay/tests/package/steps.hpp"

#include <gmock/gmock.h>

#include <set>

#include "assay/framework/core/text.hpp"

namespace assay::test {

std::string succeed(const Words& command) {
    const Ending ending = run_to_end(command);
    if (ending.exit_code != 0) {
        throw std::runtime_error(join(command, " ") + ": " + testing::PrintToString(ending));
    }
    return ending.out;
}

void build_project(const std::string& source, const std::string& build, const Words& options) {
    succeed(Words{"cmake", "-S", source, "-B", build, "-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                  "-DCMAKE_CXX_COMPILER=" CXX_COMPILER, "-DCMAKE_CXX_FLAGS=" CXX_FLAGS,
                  "-DCMAKE_CXX_COMPILER_LAUNCHER=" CXX_LAUNCHER} +
            options);
    succeed({"cmake", "--build", build, "--parallel", "2"});
}

std::string test_project(const std::string& build) {
    return succeed({"ctest", "--test-dir", build, "--no-tests=error", "--output-on-failure"});
}

void expect_three_backends(const std::string& path_of_program, const std::string& filter) {
    const ScratchFolder folder;
    succeed({path_of_program, "--backend=CL,NEON,GLES", "--fail-on-skip", "--filter", filter, "--json-file",
             folder / "json"});
    std::set<std::string> backends;
    for (const std::string& name : JsonDocument(folder.read("json"))["tests"].keys()) {
        backends.insert(name.substr(0, name.find('/')));
    }
    EXPECT_THAT(backends, testing::IsSupersetOf({"CL", "GLES", "NEON"}));
}

}  // namespace assay::test
