#include "assay/report/console/log.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <ostream>
#include <utility>

#include "assay/framework/core/text.hpp"
#include "assay/report/console/case_text.hpp"
#include "assay/report/console/summary.hpp"
#include "assay/report/qualification/text.hpp"

namespace assay::report {
namespace {

// A brief log gives a few failures of each cause in full, and keeps room for causes that come late.
constexpr size_t most_in_full_for_a_cause = 3;
constexpr size_t most_in_full_with_repeats = 10;
constexpr size_t most_in_full = 20;
constexpr size_t most_by_name = 20;

constexpr size_t output_lines_shown = 5;
constexpr double seconds_between_bars = 0.1;
constexpr double least_seconds_between_lines = 15;
// Some CI servers end a job that has been silent for ten minutes.
constexpr double most_seconds_between_lines = 300;
constexpr std::string_view erase_line = "\r\x1b[K";

bool line_is_due(const Progress& now, const Progress& last) {
    const double waited = now.seconds - last.seconds;
    const bool a_tenth_further = (now.done - last.done) * 10 >= now.total;
    return waited >= (a_tenth_further ? least_seconds_between_lines : most_seconds_between_lines);
}

}  // namespace

Log::Log(std::ostream& out, LogStyle style, const Gate& gate)
    : out_(out), style_(std::move(style)), gate_(gate), paint_{style_.color} {}

void Log::begin(size_t total, const std::vector<std::string>& backends, uint64_t seed) {
    progress_.total = total;
    if (style_.level >= LogLevel::config) {
        print(fmt::format("Running {}{}{}, seed {}\n", count_of(total, "case"),
                          backends.empty() ? "" : " on ", one_line(join(backends, ", ")), seed));
    }
    show_progress();
}

void Log::add(const CaseResult& result, double seconds) {
    ++progress_.done;
    progress_.red += gate_.is_red(result) ? 1 : 0;
    progress_.seconds = seconds;
    if (const std::string text = case_text(result); !text.empty()) {
        print(text);
    }
    show_progress();
}

void Log::note(const std::string& line) {
    if (style_.level >= LogLevel::config) {
        print(line + "\n");
    }
}

void Log::end(const RunRecord& run) {
    if (style_.level == LogLevel::brief && progress_.red > shown_in_full_) {
        print(fmt::format("\n{} not shown in full: see the reports, or use --log-level errors.\n",
                          count_of(progress_.red - shown_in_full_,
                                   hides_only_failures_ ? "failure" : "unexpected result")));
    }
    if (style_.level >= LogLevel::config) {
        print("\n" + (run.qualification ? qualification_summary(run) : summary_text(run, gate_, paint_)));
    }
    if (style_.level >= LogLevel::verdict) {
        print(verdict_text(run, gate_, paint_) + (run.qualification ? outcome_text(run, paint_) : ""));
    }
}

/// Unless something is known of some case, the gate would only repeat the findings.
std::string Log::qualification_summary(const RunRecord& run) const {
    const bool says_more = !run.baselines.empty() || !run.unmatched.empty() ||
                           std::ranges::any_of(run.results, [&](const CaseResult& each) {
                               const Standing standing = gate_.standing(each);
                               return standing != Standing::new_failure && standing != Standing::as_expected;
                           });
    return (says_more ? gate_text(run, gate_, paint_) : "") +
           qualification_text(run, style_.rerun_commands, paint_);
}

std::string Log::case_text(const CaseResult& result) {
    const LogLevel level = style_.level;
    const Showing showing = showing_of(result);
    if (showing == Showing::nothing) {
        return {};
    }
    const bool in_full = showing == Showing::in_full;
    std::string text = status_line(result, gate_.standing(result), paint_);
    if (in_full) {
        text += error_lines(result) + defect_lines(result) + retry_line(result);
    }
    if (in_full || level >= LogLevel::debug) {
        text += output_lines(result, level >= LogLevel::debug ? SIZE_MAX : output_lines_shown, paint_);
    }
    if (level >= LogLevel::measurements) {
        text += measurement_lines(result);
    }
    if (in_full && style_.rerun_commands) {
        text += rerun_line(result);
    }
    if (!result.bundle.empty()) {
        text += "  bundle: " + one_line(result.bundle) + "\n";
    }
    return in_full ? "\n" + text + "\n" : text;
}

Log::Showing Log::showing_of(const CaseResult& result) {
    const bool is_red = gate_.is_red(result);
    if (style_.level >= LogLevel::tests) {
        return is_red && style_.level >= LogLevel::errors ? Showing::in_full : Showing::name;
    }
    if (style_.level != LogLevel::brief || !is_red) {
        return Showing::nothing;
    }
    size_t& alike = shown_by_cause_[likely_cause(result)];
    if (alike < most_in_full_for_a_cause &&
        shown_in_full_ < (alike == 0 ? most_in_full : most_in_full_with_repeats)) {
        ++alike;
        ++shown_in_full_;
        return Showing::in_full;
    }
    hides_only_failures_ = hides_only_failures_ && is_failure(result.status);
    return shown_by_name_++ < most_by_name ? Showing::name : Showing::nothing;
}

void Log::show_progress() {
    if (style_.level == LogLevel::none) {
        return;
    }
    if (style_.terminal_width) {
        if (!bar_is_drawn_ || progress_.seconds - last_shown_.seconds >= seconds_between_bars) {
            // A line that fills the last column wraps, and could not be erased.
            out_ << erase_line << progress_.bar(style_.terminal_width() - 1) << std::flush;
            bar_is_drawn_ = true;
            last_shown_ = progress_;
        }
    } else if (style_.level < LogLevel::tests && line_is_due(progress_, last_shown_)) {
        print(progress_.text() + "\n");
        last_shown_ = progress_;
    }
}

void Log::print(const std::string& text) {
    if (std::exchange(bar_is_drawn_, false)) {
        out_ << erase_line;
    }
    const size_t repeated_blank = after_blank_line_ && text.starts_with('\n') ? 1 : 0;
    out_ << std::string_view(text).substr(repeated_blank) << std::flush;
    after_blank_line_ = text == "\n" || text.ends_with("\n\n");
}

void Log::repeat(const RunRecord& run) {
    std::vector<std::string> backends;
    backends.reserve(run.devices.size());
    for (const DeviceRecord& device : run.devices) {
        backends.push_back(device.backend);
    }
    begin(run.results.size() + run.not_run, backends, run.seed);
    for (const CaseResult& result : run.results) {
        add(result, 0);
    }
}

void write_log(std::ostream& out, const RunRecord& run, const Gate& gate, const LogStyle& style) {
    Log log(out, style, gate);
    log.repeat(run);
    log.end(run);
}

}  // namespace assay::report
