#include "assay/cli/options/replay_options.hpp"

#include <fmt/core.h>

#include "assay/cli/program/command.hpp"
#include "assay/formats/bundle/bundle.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/suite/registry.hpp"

namespace assay::cli {
namespace {

/// A bundle never gets to name a file that is loaded, or a command that is run.
void require_own_backend(const std::string& backend) {
    std::vector<BackendSpec> known = adapter_backends();
    std::ranges::copy(built_in_backends(), std::back_inserter(known));
    if (backend != host_backend && std::ranges::count(known, backend, &BackendSpec::name) == 0) {
        throw InputError(fmt::format(
            "its backend {} is a plug-in: give the file with --plugin, or another backend with --backend",
            backend));
    }
}

std::string device_text(const DeviceRecord& device) {
    return fmt::format("{} ({}) under the profile '{}'", device.name, device.driver, device.profile);
}

}  // namespace

void ReplayOptions::declare(Options& options) {
    options.value("--replay", "BUNDLE",
                  "Run its stored call and inputs, on its backend or those named; may be repeated",
                  append(paths_));
    options.reads();
}

void ReplayOptions::read(BackendOptions& backends, uint64_t& seed) {
    const bool keeps_backends = !backends.take_named();
    for (const std::string& path : paths_) {
        auto [failure, device] = formats::read_bundle(path);
        seed = tests_.empty() ? failure.seed : seed;
        try {
            Test test = replay_of(std::move(failure));
            if (keeps_backends) {
                require_own_backend(device.backend);
                backends.add(device.backend);
                test.only_backend = device.backend;
            }
            // One case may have failed on two backends, or with two seeds.
            const std::string name = test.name;
            for (int number = 2; !paths_by_name_.emplace(test.fixture->op + "/" + test.name, path).second;
                 ++number) {
                test.name =
                    fmt::format("{}{}bundle={}", name, name.find('@') == name.npos ? '@' : ':', number);
            }
            tests_.push_back(std::make_shared<const Test>(std::move(test)));
        } catch (const InputError& error) {
            throw InputError(path + ": " + error.what());
        }
        if (std::ranges::count(devices_, device) == 0) {
            devices_.push_back(device);
        }
    }
}

const std::string& ReplayOptions::path_of(const CaseResult& result) const {
    return paths_by_name_.at(result.name.substr(result.backend.size() + 1));
}

void ReplayOptions::tell_changes(const std::vector<DeviceRecord>& devices) const {
    for (const DeviceRecord& then : devices_) {
        for (const DeviceRecord& now : devices) {
            if (then.backend == now.backend && device_text(then) != device_text(now)) {
                notify(fmt::format("{} failed on {}, and is now {}", now.backend, device_text(then),
                                   device_text(now)));
            }
        }
    }
}

}  // namespace assay::cli
