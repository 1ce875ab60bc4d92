#include "assay/cli/run_command.hpp"

#include <chrono>
#include <iostream>

#include "assay/cli/listing.hpp"
#include "assay/cli/selection_options.hpp"
#include "assay/cli/shell.hpp"
#include "assay/cli/signals.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/runner/runner.hpp"

namespace assay::cli {

using Format = Outputs::Format;
using report::Verdict;

void RunCommand::declare(Options& options) {
    declare_selection(options, criteria_);
    options.flag("--list-tests", "Print the selected cases with their ids, and run none", list_tests_);
    backends_.declare(options);
    execution_.declare(options);
    options.flag("--fail-on-skip", "A case that a backend does not support fails the run",
                 gate_.fail_on_skip);
    outputs_.declare(options);
}

Verdict RunCommand::run(const Invocation& invocation) {
    outputs_.prepare(execution_.takes_times());
    const RunOptions options = execution_.run_options(backends_.in_process());
    if (list_tests_) {
        return list_tests(options.seed);
    }
    defer_signals();
    gate_.may_be_empty = criteria_.shard.count > 1;
    report::Log log(std::cout, outputs_.console_style(), gate_);
    RunRecord record = run_plan(plan_or_report(options.seed), options, invocation.program, log);
    publish(record, log);
    return gate_.verdict(record);
}

Verdict RunCommand::list_tests(uint64_t seed) const {
    const Plan plan = make_plan(backends_, criteria_, Plan::Purpose::list, own_cases(seed).get());
    const auto writer = [&](std::ostream& out, Format format) {
        if (format == Format::text || format == Format::json) {
            write_listing(out, plan.selection, format == Format::json ? Listing::json : Listing::with_ids);
        }
    };
    outputs_.write_files(writer);
    writer(std::cout, outputs_.console_format());
    return Verdict::passed;
}

/// A run that cannot start still replaces its reports, lest those of an earlier run be taken for its own.
Plan RunCommand::plan_or_report(uint64_t seed) const {
    const auto report_stop = [&](const std::string& reason) {
        outputs_.write_files(outputs_.writer_of({.seed = seed, .stop_reasons = {reason}}, gate_));
    };
    try {
        return make_plan(backends_, criteria_, Plan::Purpose::run, own_cases(seed).get());
    } catch (const InputError& error) {
        report_stop(error.what());
        throw;
    } catch (const Interrupted&) {
        report_stop(interruption_text());
        throw;
    }
}

RunRecord RunCommand::run_plan(const Plan& plan, const RunOptions& options, const std::string& program,
                               report::Log& log) const {
    std::map<std::string, std::string> rerun_endings;
    for (const BackendChoice& choice : plan.choices) {
        rerun_endings[choice.spec.name] = rerun_ending(choice);
    }

    std::vector<std::string> command = own_arguments();
    command.insert(command.begin(), program);
    const std::string rerun_start = shell_command(command) + " ";

    log.begin(plan.selection.size(), plan.busy_backends(), options.seed);
    const auto start = std::chrono::steady_clock::now();
    RunListener listener;
    listener.finished = [&](CaseResult& result) {
        result.rerun =
            rerun_start + shell_command({"--case", result.name}) + " " + rerun_endings[result.backend];
        execution_.convert_measurements(result);
        log.add(result, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    };
    return assay::run(plan.selection, plan.backends, options, listener);
}

/// The files come first, so that the console does not say PASS of a run whose report was lost.
void RunCommand::publish(RunRecord& record, report::Log& log) const {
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

std::string RunCommand::rerun_ending(const BackendChoice& choice) const {
    std::vector<std::string> words = execution_.arguments();
    words.insert(words.end(), choice.arguments.begin(), choice.arguments.end());
    if (gate_.fail_on_skip) {
        words.emplace_back("--fail-on-skip");
    }
    return shell_command(words);
}

}  // namespace assay::cli
