// The options that say how cases are run and timed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assay/cli/program/options.hpp"
#include "assay/framework/results/result.hpp"
#include "assay/framework/suite/options.hpp"

namespace assay::cli {

class ExecutionOptions {
public:
    void declare(Options& options);

    /// `in_process` makes one job the default.
    RunOptions run_options(bool in_process) const;

    bool has_random_seed() const { return has_random_seed_; }
    void set_seed(uint64_t seed) { run_.seed = seed; }

    bool takes_times() const { return !units().empty(); }

    /// Puts the runner's measurements in the units that were asked for, without a run that only warmed up.
    void convert_measurements(CaseResult& result) const;

    /// See RunIdentity.
    std::string settings() const;

    /// The arguments that run a case in the same way again.
    std::vector<std::string> arguments() const;

private:
    void add_instrument(const std::string& name);
    /// By the name of the measurement.
    std::map<std::string, std::string> units() const;

    RunOptions run_;
    bool has_random_seed_ = false;
    std::optional<size_t> jobs_;
    std::optional<uint64_t> memory_;
    std::optional<std::map<std::string, std::string>> units_;
};

}  // namespace assay::cli
