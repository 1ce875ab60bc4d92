// What the commands that report on stored results have in common.
#pragma once

#include "assay/cli/options/artifact_options.hpp"
#include "assay/cli/options/known_options.hpp"
#include "assay/cli/options/outputs.hpp"
#include "assay/cli/program/command.hpp"
#include "assay/report/json/json_report.hpp"

namespace assay::cli {

/// Ends as the run did, or would have with the known results that are given now.
class StoredCommand : public Command {
public:
    void declare(Options& options) override;
    report::Verdict run(const Invocation& invocation) final;

protected:
    virtual report::StoredRun load() const = 0;
    /// What its --json-file may replace.
    virtual const report::FileKind& json_kind() const { return report::kinds::run_json; }

    const KnownOptions& known() const { return known_; }

    /// The reports that it reads.
    std::vector<std::string> paths;

private:
    KnownOptions known_;
    Outputs outputs_;
    ArtifactOptions artifacts_;
};

}  // namespace assay::cli
