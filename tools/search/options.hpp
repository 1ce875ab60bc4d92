// The options that `assay shrink` and `assay explore` share.
#pragma once

#include "assay/cli/options/artifact_options.hpp"
#include "assay/cli/options/execution_options.hpp"
#include "assay/cli/running/plan.hpp"
#include "assay/tools/search/shrinker.hpp"

namespace assay::cli {

class SearchOptions {
public:
    /// Takes the default number of seeds.
    explicit SearchOptions(size_t seeds) : seeds_(seeds) {}

    /// --time, --seeds, and of the options of `assay run` --seed, --timeout, --iterations, those for bundles
    /// and `others`.
    void declare(Options& options, const std::string& time_help, std::vector<std::string> others = {});

    std::optional<double> seconds() const { return seconds_; }
    RunOptions run_options(bool in_process) const { return execution_.run_options(in_process); }
    /// The time, if there is a limit, counts from now.
    search::ShrinkOptions shrink_options(std::optional<double> seconds) const;

    /// The result, with the command that runs it again with its own seed.
    CaseResult with_rerun(const search::Outcome& outcome, const std::string& program, const Plan& plan) const;

    ArtifactOptions& artifacts() { return artifacts_; }
    /// If bundles are wanted, runs a failure once more on a new worker, and sets its `bundle`.
    void keep_bundle(search::Outcome& failure, const std::string& program, const Plan& plan,
                     const RunOptions& options) const;

private:
    /// `words`, and then the settings and the backend's own arguments.
    std::string command_of(std::vector<std::string> words, std::optional<uint64_t> seed, const Plan& plan,
                           const std::string& backend) const;

    ArtifactOptions artifacts_;
    ExecutionOptions execution_;
    std::optional<double> seconds_;
    size_t seeds_;
};

}  // namespace assay::cli
