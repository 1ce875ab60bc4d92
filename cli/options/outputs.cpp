#include "assay/cli/options/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "assay/cli/options/bazel.hpp"
#include "assay/cli/program/environment.hpp"
#include "assay/cli/program/signals.hpp"
#include "assay/cli/program/values.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/core/out_of_memory.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/report/files/launcher_text.hpp"
#include "assay/report/html/run_page.hpp"
#include "assay/report/json/json_report.hpp"
#include "assay/report/junit/junit_report.hpp"

namespace assay::cli {
namespace {

using report::LogLevel;

LogLevel parse_level(const std::string& text) {
    return parse_choice<LogLevel>(text, {{"none", LogLevel::none},
                                         {"config", LogLevel::config},
                                         {"tests", LogLevel::tests},
                                         {"errors", LogLevel::errors},
                                         {"debug", LogLevel::debug},
                                         {"measurements", LogLevel::measurements},
                                         {"all", LogLevel::measurements}});
}

/// Takes the text of launchers out of a run's commands for as long as it lives.
class HiddenLaunchers {
public:
    explicit HiddenLaunchers(RunRecord& run) {
        for (CaseResult& result : run.results) {
            if (std::string hidden = report::without_launcher(result.rerun); hidden != result.rerun) {
                commands_.emplace_back(&result, std::exchange(result.rerun, std::move(hidden)));
            }
        }
    }
    HiddenLaunchers(const HiddenLaunchers&) = delete;
    HiddenLaunchers& operator=(const HiddenLaunchers&) = delete;
    ~HiddenLaunchers() {
        for (auto& [result, command] : commands_) {
            result->rerun = std::move(command);
        }
    }

private:
    std::vector<std::pair<CaseResult*, std::string>> commands_;
};

}  // namespace

Outputs::Outputs() : color_(colors_by_default()) {}

void Outputs::declare(Options& options) {
    options.heading("Reports");
    declare_file(options, "--json-file", "the JSON report", "Write the JSON report");
    declare_file(options, "--junit-file", "the JUnit report", "Write a JUnit report");
    declare_file(options, "--html-file", "the HTML report", "Write a report for a browser, in one file");
    declare_file(options, "--pretty-file", "the text log", "Write the log as text, with every case");
    declare_file(options, "--log-file", "the log", "Write the log here, and only the verdict to the console");
    options.value("--log-format", "pretty|json|none", "Of the log. Default: pretty",
                  [this](const std::string& text) {
                      log_format_ = parse_choice<Format>(
                          text, {{"pretty", Format::text}, {"json", Format::json}, {"none", Format::none}});
                  });
    options.value("--log-level", "LEVEL",
                  "none, config, tests, errors, debug, measurements or all, each adding to the one before. "
                  "Default: the first failures and a summary",
                  [this](const std::string& text) { level_ = parse_level(text); });
    options.flag("--color-output", "Default: on a terminal, unless NO_COLOR is set. Also --no-color-output",
                 color_);
    options.flag("--rerun-cmd", "Log the command that reruns each failure. On unless --no-rerun-cmd",
                 rerun_commands_);
}

void Outputs::declare_file(Options& options, const std::string& flag, std::string what, std::string help) {
    options.value(flag, "FILE", std::move(help), [this, flag](const std::string& path) {
        if (path.empty()) {
            throw InputError("expected the name of a file");
        }
        paths_[flag] = path;
    });
    options.writes(std::move(what));
}

void Outputs::prepare(bool with_times, const report::FileKind& json) {
    if (with_times && !level_) {
        level_ = LogLevel::measurements;
    }
    const std::vector<std::pair<std::string, Format>> formats{{"--json-file", Format::json},
                                                              {"--junit-file", Format::junit},
                                                              {"--html-file", Format::html},
                                                              {"--pretty-file", Format::text},
                                                              {"--log-file", log_format_}};
    const std::map<Format, report::FileKind> kinds{{Format::none, report::kinds::log},
                                                   {Format::text, report::kinds::log},
                                                   {Format::json, json},
                                                   {Format::junit, report::kinds::junit},
                                                   {Format::html, report::kinds::html}};
    for (const auto& [flag, format] : formats) {
        if (const auto given = paths_.find(flag); given != paths_.end()) {
            files_.push_back({report::ReportFile(given->second, kinds.at(format)), format});
        }
    }
    if (const std::optional<std::string> path = bazel_report(); path && !writes(*path)) {
        files_.push_back({report::ReportFile(*path, report::kinds::junit), Format::junit});
    }
}

void Outputs::prepare_listing() {
    for (const auto& [flag, format] : {std::pair{"--json-file", Format::json},
                                       {"--pretty-file", Format::text},
                                       {"--log-file", log_format_}}) {
        if (const auto given = paths_.find(flag); given != paths_.end()) {
            files_.push_back({report::ReportFile(given->second, report::kinds::listing), format});
        }
    }
}

void Outputs::report_current_exception(RunRecord run) const {
    try {
        throw;
    } catch (const Interrupted&) {
        run.stop_reasons = {interruption_text()};
    } catch (const std::exception& error) {
        run.stop_reasons = {reason_of(error)};
    }
    write_files(writer_of(run, {}));
}

void Outputs::remove_old_files() const {
    for (const File& each : files_) {
        each.file.remove_old();
    }
}

bool Outputs::writes(const std::string& path) const {
    return !path.empty() && std::ranges::any_of(files_, [&](const File& each) {
        return report::are_one_file(each.file.path(), path);
    });
}

std::optional<std::string> Outputs::first_file() const {
    for (const File& each : files_) {
        if (!each.file.is_stream()) {
            return each.file.path();
        }
    }
    return std::nullopt;
}

std::optional<std::string> Outputs::json_file() const {
    const auto found = std::ranges::find_if(
        files_, [](const File& each) { return each.format == Format::json && !each.file.is_stream(); });
    return found == files_.end() ? std::nullopt : std::optional(found->file.path());
}

Outputs::Format Outputs::console_format() const {
    return paths_.contains("--log-file") ? Format::none : log_format_;
}

report::LogStyle Outputs::console_style() const {
    LogLevel level = level_.value_or(LogLevel::brief);
    if (console_format() != Format::text) {
        level = console_format() == Format::json ? LogLevel::none : std::min(level, LogLevel::verdict);
    }
    return {level, color_, rerun_commands_, output_is_terminal() ? terminal_width : nullptr};
}

void Outputs::write_files(const Writer& writer) const {
    std::vector<std::string> failures;
    for (const File& each : files_) {
        try {
            each.file.write([&](std::ostream& out) { writer(out, each.format); });
        } catch (const InputError& error) {
            failures.emplace_back(error.what());
        }
    }
    if (!failures.empty()) {
        throw InputError(join(failures, "; "));
    }
}

void Outputs::publish(RunRecord& run, const report::Gate& gate, report::Log& log) const {
    try {
        const HiddenLaunchers hidden(run);
        const Writer writer = writer_of(run, gate);
        write_files(writer);
        if (console_format() == Format::json) {
            writer(std::cout, Format::json);
        }
    } catch (const InputError&) {
        run.stop_reasons.emplace_back("a report could not be written");
        log.end(run);
        throw;
    }
    log.end(run);
}

Outputs::Writer Outputs::writer_of(const RunRecord& run, const report::Gate& gate) const {
    const report::LogStyle style{.level = level_.value_or(LogLevel::errors),
                                 .rerun_commands = rerun_commands_};
    return [&run, &gate, style](std::ostream& out, Format format) {
        switch (format) {
            case Format::text: report::write_log(out, run, gate, style); break;
            case Format::json: report::write_json(out, run, gate); break;
            case Format::junit: report::write_junit(out, run, gate); break;
            case Format::html: report::write_html(out, run, gate); break;
            case Format::none: break;
        }
    };
}

}  // namespace assay::cli
