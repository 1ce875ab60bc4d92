// The option that runs bundles in place of the suites.
#pragma once

#include <map>

#include "assay/cli/running/plan.hpp"

namespace assay::cli {

class ReplayOptions {
public:
    void declare(Options& options);

    bool is_wanted() const { return !paths_.empty(); }

    /// Reads the bundles. Each runs on the backends that the user names, and otherwise on its own, which is
    /// then added to `backends`. Sets `seed` to that of the first. Throws InputError.
    void read(BackendOptions& backends, uint64_t& seed);

    /// The rest is for after `read`.
    std::unique_ptr<OwnCases> cases() const { return std::make_unique<OwnCases>(OwnCases{tests_}); }
    /// Of the bundle that a result is from.
    const std::string& path_of(const CaseResult& result) const;
    /// Says where a backend is not as it was when it failed, since a pass then proves less.
    void tell_changes(const std::vector<DeviceRecord>& devices) const;

private:
    std::vector<std::string> paths_;
    std::vector<TestPtr> tests_;
    std::vector<DeviceRecord> devices_;
    /// By the name of the case, without a backend.
    std::map<std::string, std::string> paths_by_name_;
};

}  // namespace assay::cli
