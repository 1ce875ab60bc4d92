#include "assay/cli/program/host_backend.hpp"

#include <algorithm>
#include <filesystem>

#include "assay/framework/device/worker/serve.hpp"
#include "assay/framework/suite/data_tests.hpp"
#include "assay/framework/suite/registry.hpp"
#include "assay/framework/suite/suite.hpp"

namespace assay::cli {
namespace {

constexpr std::string_view worker_argument = "--serve-data-cases";

}  // namespace

std::optional<BackendChoice> host_choice(bool in_process) {
    if (std::ranges::none_of(registered_tests(),
                             [](const TestPtr& test) { return test->runs_on(host_backend); })) {
        return std::nullopt;
    }
    BackendChoice choice{{.name = std::string(host_backend),
                          .worker = std::filesystem::read_symlink("/proc/self/exe"),
                          .worker_arguments = {std::string(worker_argument)},
                          .in_process = in_process}};
    if (in_process) {
        choice.arguments.emplace_back("--in-process");
    }
    return choice;
}

std::optional<int> serve_as_host(int argc, const char* const* argv) {
    if (argc != 2 || argv[1] != worker_argument) {
        return std::nullopt;
    }
    return serve([](const DeviceChoice&) { return open_host_device(); });
}

}  // namespace assay::cli
