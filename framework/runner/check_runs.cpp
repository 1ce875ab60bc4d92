// Runs a configured operator on every fill of a case, and has each run judged.
#include <algorithm>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/judge/judge.hpp"
#include "assay/framework/judge/memory.hpp"
#include "assay/framework/judge/statistics.hpp"
#include "assay/framework/judge/weakness.hpp"
#include "assay/framework/runner/execute.hpp"
#include "assay/framework/suite/call_of.hpp"

namespace assay {
namespace {

/// What one run gave.
struct Observation {
    Answer answer;
    std::vector<Tensor> outputs;
    std::vector<Finding> findings;
    /// The findings are about values, not about stray writes.
    bool values_are_wrong = false;
};

class Runs {
public:
    explicit Runs(const Execution& execution) : execution_(execution), call_(execution.call) {}

    void check() {
        if (!configure() || execution_.options.configure_only) {
            return;
        }
        const std::vector<Fill> fills = fills_of(execution_.prepared.which(), call_, execution_.profile);
        const bool has_constants = std::any_of(call_.operands.begin(), call_.operands.end(),
                                               [](const Operand& each) { return each.constant; });
        // Constants change only with a new configuration, so then a second draw gives the new inputs.
        if (!check_first(fills.at(0)) ||
            ((has_constants || fills.size() == 1) && !check_later(fills[0], 1))) {
            return;
        }
        for (const Fill& fill : std::span(fills).subspan(1)) {
            if ((has_constants && !configure()) || !check_later(fill, 0)) {
                return;
            }
        }
        execution_.result.weak = weakness_.is_weak();
    }

private:
    bool configure() {
        is_fresh_ = true;
        return execution_.went_well(execution_.device.configure(call_), "configure");
    }

    std::shared_ptr<const Trial> prepare(const Fill& fill, uint64_t draw) {
        throw_if_interrupted();
        std::shared_ptr<const Trial> trial = execution_.prepared.trial(fill, draw, execution_.profile);
        weakness_.add(trial->outputs);
        return trial;
    }

    /// Runs at least twice, with a guard page at either end.
    bool check_first(const Fill& fill) {
        const std::shared_ptr<const Trial> trial = prepare(fill, 0);
        const Observation first = observe(fill, *trial, GuardedEnd::back, true);
        bool passes = report(first, fill);
        const size_t iterations = execution_.options.iterations;
        for (size_t run = 1; passes && run < std::max<size_t>(iterations, 2); ++run) {
            Observation again = observe(fill, *trial, GuardedEnd::front, run < iterations);
            for (size_t i = 0; execution_.profile.deterministic && i < again.outputs.size(); ++i) {
                if (const std::optional<Finding> finding =
                        find_variation(first.outputs[i], again.outputs[i])) {
                    again.findings.insert(again.findings.begin(), about(i, *finding));
                }
            }
            passes = report(again, fill);
        }
        return passes;
    }

    bool check_later(const Fill& fill, uint64_t draw) {
        const std::shared_ptr<const Trial> trial = prepare(fill, draw);
        const bool was_fresh = is_fresh_;
        Observation seen = observe(fill, *trial, GuardedEnd::back, false);
        if (seen.values_are_wrong && !was_fresh && execution_.device.configure(call_).ok()) {
            const Observation fresh = observe(fill, *trial, GuardedEnd::back, false);
            if (fresh.answer.ok() && fresh.findings.empty()) {
                seen.findings.insert(seen.findings.begin(),
                                     {"stale state",
                                      "wrong after earlier runs, but right when configured anew: "
                                      "something of an earlier run is kept"});
            }
        }
        return report(seen, fill);
    }

    Observation observe(const Fill& fill, const Trial& trial, GuardedEnd guarded, bool is_timed) {
        std::vector<Tensor> poisons;
        std::transform(trial.outputs.begin(), trial.outputs.end(), std::back_inserter(poisons), poison_for);
        std::vector<const Tensor*> contents;
        for (size_t i = 0; i < call_.operands.size(); ++i) {
            contents.push_back(i < trial.inputs.size() ? &trial.inputs[i]
                                                       : &poisons[i - trial.inputs.size()]);
        }
        const std::vector<Bytes> before =
            allocate(call_, contents, execution_.prepared.random().fork(runs_++));

        RunOutcome outcome = execution_.device.run(before, guarded);
        is_fresh_ = false;
        Observation seen{outcome.answer};
        if (!seen.answer.ok()) {
            return seen;
        }
        if (is_timed) {
            record_times(outcome);
        }
        for (const Operand& output : call_.outputs()) {
            const std::optional<Bytes>& after = outcome.changed.at(output.placement.buffer);
            seen.outputs.push_back(gather(output, after ? *after : before[output.placement.buffer]));
        }
        for (size_t buffer = 0; buffer < before.size(); ++buffer) {
            if (std::optional<Bytes>& after = outcome.changed.at(buffer)) {
                const std::vector<Finding> stray =
                    find_stray_writes(call_, buffer, before[buffer], std::move(*after));
                seen.findings.insert(seen.findings.end(), stray.begin(), stray.end());
            }
        }
        for (size_t i = 0; i < seen.outputs.size(); ++i) {
            const bool was_poisoned = call_.outputs()[i].overwrites.empty();
            judge_output(seen, i, trial.outputs[i], was_poisoned ? &poisons[i] : nullptr, fill.is_smooth);
        }
        return seen;
    }

    void judge_output(Observation& seen, size_t output, const Criterion& criterion, const Tensor* poison,
                      bool is_smooth) const {
        Judgement judgement = judge(seen.outputs[output], criterion, poison);
        if (!judgement.finding && is_smooth) {
            judgement.finding = judge_statistics(seen.outputs[output], criterion);
        }
        if (judgement.finding) {
            seen.findings.push_back(about(output, *judgement.finding));
            seen.values_are_wrong = true;
        }
        CaseResult& result = execution_.result;
        result.worst_error = std::max(result.worst_error, judgement.worst_error);
        result.bound_used = std::max(result.bound_used, judgement.bound_used);
    }

    Finding about(size_t output, const Finding& finding) const {
        return {finding.kind, call_.outputs()[output].role + ": " + finding.text};
    }

    void record_times(const RunOutcome& outcome) const {
        const auto record = [&](const char* name, double seconds) {
            Measurement& measurement = execution_.result.measurements[name];
            measurement.unit = "us";
            measurement.raw.push_back(seconds * 1e6);
        };
        if (execution_.options.wall_clock_timer) {
            record("wall_clock", outcome.wall_seconds);
        }
        if (execution_.options.device_timer && outcome.device_seconds >= 0) {
            record("device_time", outcome.device_seconds);
        }
    }

    bool report(const Observation& seen, const Fill& fill) const {
        // What was configured must run, so here "unsupported" is no reason to skip.
        if (!seen.answer.ok()) {
            return execution_.went_well({ASSAY_ERROR, seen.answer.reason}, "run");
        }
        for (Finding finding : seen.findings) {
            finding.text.insert(std::min(finding.text.find('\n'), finding.text.size()),
                                " (fill '" + fill.name + "')");
            execution_.fail(finding);
        }
        return seen.findings.empty();
    }

    const Execution& execution_;
    const Call& call_;
    WeaknessProbe weakness_;
    uint64_t runs_ = 0;
    bool is_fresh_ = true;
};

}  // namespace

void check_runs(const Execution& execution) {
    Runs(execution).check();
}

}  // namespace assay
