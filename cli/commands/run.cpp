#include <chrono>
#include <iostream>

#include "assay/cli/command.hpp"
#include "assay/cli/execution_options.hpp"
#include "assay/cli/listing.hpp"
#include "assay/cli/outputs.hpp"
#include "assay/cli/plan.hpp"
#include "assay/cli/selection_options.hpp"
#include "assay/cli/shell.hpp"
#include "assay/cli/signals.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/runner/runner.hpp"

namespace assay::cli {
namespace {

using Format = Outputs::Format;
using report::Verdict;

class Run : public Command {
public:
    void declare(Options& options) override {
        declare_selection(options, criteria_);
        options.flag("--list-tests", "Print the selected cases with their ids, and run none", list_tests_);
        backends_.declare(options);
        execution_.declare(options);
        options.flag("--fail-on-skip", "A case that a backend does not support fails the run",
                     gate_.fail_on_skip);
        outputs_.declare(options);
    }

    Verdict run(const Invocation& invocation) override {
        outputs_.prepare(execution_.takes_times());
        if (list_tests_) {
            return list_tests();
        }
        defer_signals();
        const RunOptions options = execution_.run_options(backends_.in_process());
        gate_.may_be_empty = criteria_.shard.count > 1;
        report::Log log(std::cout, outputs_.console_style(), gate_);
        RunRecord record = run_plan(plan_or_report(options.seed), options, invocation.program, log);
        publish(record, log);
        return gate_.verdict(record);
    }

private:
    Verdict list_tests() const {
        const Plan plan = make_plan(backends_, criteria_, Plan::Purpose::list);
        const auto writer = [&](std::ostream& out, Format format) {
            if (format == Format::text || format == Format::json) {
                write_listing(out, plan.selection,
                              format == Format::json ? Listing::json : Listing::with_ids);
            }
        };
        outputs_.write_files(writer);
        writer(std::cout, outputs_.console_format());
        return Verdict::passed;
    }

    /// A run that cannot start still replaces its reports, lest those of an earlier run be taken for its own.
    Plan plan_or_report(uint64_t seed) const {
        const auto report_stop = [&](const std::string& reason) {
            outputs_.write_files(outputs_.writer_of({.seed = seed, .stop_reasons = {reason}}, gate_));
        };
        try {
            return make_plan(backends_, criteria_, Plan::Purpose::run);
        } catch (const InputError& error) {
            report_stop(error.what());
            throw;
        } catch (const Interrupted&) {
            report_stop(interruption_text());
            throw;
        }
    }

    RunRecord run_plan(const Plan& plan, const RunOptions& options, const std::string& program,
                       report::Log& log) const {
        std::map<std::string, std::string> rerun_endings;
        for (const BackendChoice& choice : plan.choices) {
            rerun_endings[choice.spec.name] = rerun_ending(choice);
        }

        log.begin(plan.selection.size(), plan.busy_backends(), options.seed);
        const auto start = std::chrono::steady_clock::now();
        RunListener listener;
        listener.finished = [&](CaseResult& result) {
            result.rerun =
                shell_command({program, "--case", result.name}) + " " + rerun_endings[result.backend];
            execution_.convert_measurements(result);
            log.add(result, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        };
        return assay::run(plan.selection, plan.backends, options, listener);
    }

    /// The files come first, so that the console does not say PASS of a run whose report was lost.
    void publish(RunRecord& record, report::Log& log) const {
        const Outputs::Writer writer = outputs_.writer_of(record, gate_);
        try {
            outputs_.write_files(writer);
        } catch (const InputError&) {
            record.stop_reasons.emplace_back("a report could not be written");
            log.end(record);
            throw;
        }
        log.end(record);
        if (outputs_.console_format() == Format::json) {
            writer(std::cout, Format::json);
        }
    }

    std::string rerun_ending(const BackendChoice& choice) const {
        std::vector<std::string> words = execution_.arguments();
        words.insert(words.end(), choice.arguments.begin(), choice.arguments.end());
        if (gate_.fail_on_skip) {
            words.emplace_back("--fail-on-skip");
        }
        return shell_command(words);
    }

    Criteria criteria_;
    BackendOptions backends_;
    ExecutionOptions execution_;
    Outputs outputs_;
    report::Gate gate_;
    bool list_tests_ = false;
};

const RegisterCommand<Run> registered({
    "run",
    "Runs the selected cases, and is the default command",
    {"assay --backend CL,GLES --filter 'FullyConnected.*FP16' --junit-file results.xml",
     "assay --backend NEON --launcher 'ssh board' --worker /opt/assay/assay-worker --mode nightly"},
});

}  // namespace
}  // namespace assay::cli
