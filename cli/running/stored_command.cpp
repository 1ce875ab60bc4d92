#include "assay/cli/running/stored_command.hpp"

#include <iostream>

#include "assay/cli/running/plan.hpp"
#include "assay/cli/running/program_files.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/suite/registry.hpp"

namespace assay::cli {

void StoredCommand::declare(Options& options) {
    known_.declare(options);
    outputs_.declare(options);
    artifacts_.declare_folder(options, "Write the stand-alone C program of each defect of a driver here");
}

report::Verdict StoredCommand::run(const Invocation& /*invocation*/) {
    known_.read();
    outputs_.prepare(false, json_kind());
    outputs_.remove_old_files();
    report::StoredRun stored = outputs_.or_report(0, {}, [this] { return load(); });
    RunRecord& run = stored.run;
    const report::Gate gate = known_.gate(stored.gate);
    known_.judge_again(run);
    known_.describe(run, [&](const KnownResults::NameVisitor& visit) {
        for (const CaseResult& result : run.results) {
            visit(result.name);
        }
        for_each_listed_name(run.devices, registered_tests(), visit);
    });

    report::LogStyle style = outputs_.console_style();
    style.terminal_width = nullptr;
    report::Log log(std::cout, style, gate);
    log.repeat(run);
    outputs_.publish(run, gate, log);
    known_.write_baseline(run);
    write_programs(run, artifacts_.path(), stored.path.empty() ? outputs_.json_file() : stored.path);
    return gate.verdict(run);
}

}  // namespace assay::cli
