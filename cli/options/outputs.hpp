// Where the results of a run go: the console and the report files.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assay/cli/program/options.hpp"
#include "assay/report/console/log.hpp"
#include "assay/report/files/report_file.hpp"

namespace assay::cli {

class Outputs {
public:
    enum class Format { none, text, json, junit, html };
    using Writer = std::function<void(std::ostream&, Format)>;

    Outputs();

    void declare(Options& options);

    /// Call it before any work. Throws InputError if a file could not be written, or holds something else.
    /// `with_times` makes measurements part of the log, unless the user chose a level.
    void prepare(bool with_times, const report::FileKind& json = report::kinds::run_json);

    /// In place of prepare(), for a list of cases. That goes only to the logs and the JSON file, and replaces
    /// only another list.
    void prepare_listing();

    /// Returns what `start` does. If that throws, the reports say why the run did not start.
    template <class Start>
    auto or_report(uint64_t seed, const std::optional<Qualification>& qualification,
                   const Start& start) const {
        try {
            return start();
        } catch (...) {
            report_current_exception({.seed = seed, .qualification = qualification});
            throw;
        }
    }

    /// Call it once the options are known to be good. See ReportFile::remove_old().
    void remove_old_files() const;

    /// Whether a report goes to this file.
    bool writes(const std::string& path) const;
    /// The first report that goes to an ordinary file.
    std::optional<std::string> first_file() const;
    /// The JSON report, if it goes to an ordinary file.
    std::optional<std::string> json_file() const;

    /// For the log that standard output gets as the run goes.
    report::LogStyle console_style() const;

    /// What standard output is to hold, given --log-format and --log-file.
    Format console_format() const;

    /// Writes every file that it can, and then throws InputError for those that it could not.
    void write_files(const Writer& writer) const;

    /// Writes the files and then ends the log, so that the console does not say PASS of a run whose report
    /// was lost. Only the log on the console keeps the text of launchers.
    void publish(RunRecord& run, const report::Gate& gate, report::Log& log) const;

    /// Writes a run in any format.
    Writer writer_of(const RunRecord& run, const report::Gate& gate) const;

private:
    struct File {
        report::ReportFile file;
        Format format;
    };

    void declare_file(Options& options, const std::string& flag, std::string what, std::string help);

    void report_current_exception(RunRecord run) const;

    /// By flag.
    std::map<std::string, std::string> paths_;
    std::vector<File> files_;
    Format log_format_ = Format::text;
    std::optional<report::LogLevel> level_;
    bool color_;
    bool rerun_commands_ = true;
};

}  // namespace assay::cli
