#include "assay/cli/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "assay/cli/case_files.hpp"
#include "assay/cli/command.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/runner/host_device.hpp"
#include "assay/framework/worker/worker_device.hpp"

namespace assay::cli {
namespace {

/// Opens the device now, to know that it can be, and hands it to the first job that asks for one.
void open_ahead(Backend& backend, const BackendSpec& spec) {
    struct Waiting {
        std::mutex mutex;
        std::unique_ptr<Device> device;
    };
    const auto waiting = std::make_shared<Waiting>();
    waiting->device = backend.open();
    if (spec.in_process) {
        // A GLES context belongs to the thread that made it.
        return;
    }
    backend.open = [waiting, open = backend.open] {
        if (const std::lock_guard lock(waiting->mutex); waiting->device) {
            return std::move(waiting->device);
        }
        return open();
    };
}

/// A selection knows each backend by one name, and a case may begin with another: GC for GLES.
Criteria with_usual_names(Criteria criteria, const std::vector<std::string>& backends) {
    for (std::string& name : criteria.names) {
        const std::string first = name.substr(0, name.find('/'));
        for (const std::string& backend : backends) {
            if (same_backend(first, backend)) {
                name.replace(0, first.size(), backend);
            }
        }
    }
    return criteria;
}

bool is_named(const BackendChoice& choice) {
    return choice.required && choice.spec.name != host_backend;
}

}  // namespace

std::string why_empty(const Criteria& criteria) {
    std::vector<std::string> flags;
    for (const auto& [given, flag] : {std::pair{!criteria.names.empty(), "--case"},
                                      {!criteria.filters.empty(), "--filter"},
                                      {!criteria.excludes.empty(), "--exclude"},
                                      {criteria.ids.has_value(), "--filter-id"}}) {
        if (given) {
            flags.emplace_back(flag);
        }
    }
    const bool mode_limits = criteria.mode != Mode::both && criteria.names.empty();
    const char* mode = criteria.mode == Mode::nightly ? "nightly " : "precommit ";
    return fmt::format("nothing is selected: no {}case {}{}", mode_limits ? mode : "",
                       flags.empty() ? "exists" : "is left by ", join(flags, " and "));
}

Backend backend_of(const BackendChoice& choice) {
    if (const std::string reason = why_missing(choice.spec); !reason.empty()) {
        throw DeviceUnavailable(reason);
    }
    if (choice.spec.in_process && !choice.spec.launcher.empty()) {
        throw DeviceUnavailable("it needs a launcher, and --in-process allows none");
    }
    Backend backend = make_backend(choice.spec);
    if (choice.spec.in_process && backend.name == host_backend) {
        backend.open = open_host_device;
    }
    backend.profile = choice.profile;
    return backend;
}

std::vector<std::string> Plan::busy_backends() const {
    std::set<uint32_t> busy;
    for (const Selection::Entry& entry : selection.entries()) {
        busy.insert(entry.backends.begin(), entry.backends.end());
    }
    std::vector<std::string> names;
    names.reserve(busy.size());
    for (const uint32_t index : busy) {
        names.push_back(backends[index].name);
    }
    return names;
}

Plan make_plan(const BackendOptions& options, const Criteria& criteria, Plan::Purpose purpose,
               const OwnCases* own) {
    std::vector<BackendChoice> choices;
    std::vector<Backend> backends;
    std::vector<std::string> names;
    std::vector<std::string> absences;
    const std::vector<BackendChoice> wanted = options.choose(criteria.names);
    if (own != nullptr && std::ranges::none_of(wanted, is_named)) {
        for (const Backend& backend : own->default_backends) {
            backends.push_back(backend);
            choices.push_back({{.name = backend.name}});
            names.push_back(backend.name);
        }
    }
    for (const BackendChoice& choice : wanted) {
        try {
            Backend backend{choice.spec.name};
            if (purpose == Plan::Purpose::run || !choice.required) {
                backend = backend_of(choice);
                open_ahead(backend, choice.spec);
            }
            backends.push_back(std::move(backend));
            choices.push_back(choice);
            names.push_back(choice.spec.name);
        } catch (const DeviceUnavailable& error) {
            absences.push_back(fmt::format("{} is unavailable: {}", choice.spec.name, error.what()));
            if (choice.required || dynamic_cast<const FailedStart*>(&error) != nullptr) {
                throw InputError(absences.back());
            }
        }
    }
    if (backends.empty()) {
        throw InputError("there is no backend to run on. " + join(absences, "; "));
    }

    check_case_file_backends(criteria, names);
    const Criteria usual = with_usual_names(criteria, names);
    Plan plan{std::move(choices), std::move(backends),
              own != nullptr ? Selection(names, usual, own->tests) : Selection(names, usual)};
    if (plan.selection.size_of_all_shards() == 0) {
        absences.insert(absences.begin(), why_empty(criteria));
        throw InputError(join(absences, "; "));
    }
    for (const std::string& absence : absences) {
        notify(absence);
    }
    return plan;
}

}  // namespace assay::cli
