// Runs a configured operator on every fill of a case, and has each run judged.
#include <algorithm>

#include "assay/framework/check/error_map.hpp"
#include "assay/framework/check/judge.hpp"
#include "assay/framework/check/memory.hpp"
#include "assay/framework/check/statistics.hpp"
#include "assay/framework/check/timed_runs.hpp"
#include "assay/framework/check/weakness.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/suite/call_of.hpp"
#include "assay/framework/suite/evidence.hpp"
#include "assay/framework/suite/execute.hpp"

namespace assay {
namespace {

/// What one run gave.
struct Observation {
    Answer answer;
    std::vector<Tensor> outputs;
    std::vector<Finding> findings;
    /// The findings are about values, not about stray writes.
    bool values_are_wrong = false;
    /// By output, for those that are wrong: their marks, and what an earlier run on the same inputs gave.
    std::map<size_t, std::string> marks;
    std::map<size_t, Tensor> varies_from;
};

class Runs {
public:
    explicit Runs(const Execution& execution)
        : execution_(execution), call_(execution.call), evidence_(execution.evidence) {}

    void check() {
        try {
            check_steps();
            if (evidence_ != nullptr) {
                // A crash in releasing needs the inputs as much as any other.
                execution_.device.release();
            }
        } catch (const DeviceLost&) {
            keep_inputs();
            throw;
        }
        if (execution_.result.status == Status::failed) {
            keep_inputs();
        }
    }

private:
    void check_steps() {
        if (!configure() || execution_.options.configure_only) {
            return;
        }
        if (evidence_ != nullptr) {
            evidence_->kernels = execution_.device.kernels();
        }
        const std::vector<Step> steps = plan();
        if (!check_first(steps.front())) {
            return;
        }
        for (const Step& step : std::span(steps).subspan(1)) {
            ++steps_begun_;
            if ((step.configures && !configure()) || !check_later(step)) {
                return;
            }
        }
        execution_.result.weak = weakness_.is_weak();
        time_further_iterations(steps);
    }

    /// Each gets new inputs, since a backend could answer a repeated run from the one before.
    void time_further_iterations(const std::vector<Step>& steps) {
        const RunOptions& options = execution_.options;
        if (options.iterations == 1 || !(options.wall_clock_timer || options.device_timer)) {
            return;
        }
        const auto varying = std::ranges::find_if(steps, [&](const Step& step) {
            return draws_differ(step.fill, call_, execution_.prepared.random());
        });
        if (varying == steps.end()) {
            return;
        }
        Step& step = timed_step_.emplace(Step{varying->fill, 0, has_constants()});
        // Over many draws, statistics would raise a false alarm.
        step.fill.is_smooth = false;
        if (step.configures && !(configure() && check_later(step))) {
            return;
        }
        for (size_t run = 1; run < options.iterations; ++run) {
            step.draw = first_timed_draw + run - 1;
            const std::shared_ptr<const Trial> trial = prepare(step.fill, step.draw);
            if (!report(observe(step.fill, *trial, GuardedEnd::back, true), step.fill, *trial)) {
                return;
            }
        }
    }

    bool has_constants() const { return std::ranges::any_of(call_.operands, &Operand::constant); }

    std::vector<Step> plan() const {
        if (!execution_.prepared.steps.empty()) {
            return execution_.prepared.steps;
        }
        std::vector<Fill> fills = fills_of(execution_.prepared.which(), call_, execution_.profile);
        std::vector<Step> steps{{fills.at(0), 0, true}};
        // Constants change only with a new configuration, so then a second draw gives the new inputs.
        if (has_constants() || fills.size() == 1) {
            steps.push_back({fills[0], 1, false});
        }
        for (Fill& fill : std::span(fills).subspan(1)) {
            steps.push_back({std::move(fill), 0, has_constants()});
        }
        return steps;
    }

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
    bool check_first(const Step& step) {
        const Fill& fill = step.fill;
        const std::shared_ptr<const Trial> trial = prepare(fill, step.draw);
        const Observation first = observe(fill, *trial, GuardedEnd::back, true);
        bool passes = report(first, fill, *trial);
        const size_t iterations = execution_.options.iterations;
        for (size_t run = 1; passes && run < std::max<size_t>(iterations, 2); ++run) {
            Observation again = observe(fill, *trial, GuardedEnd::front, false);
            for (size_t i = 0; execution_.profile.deterministic && i < again.outputs.size(); ++i) {
                if (const std::optional<Finding> finding =
                        find_variation(first.outputs[i], again.outputs[i])) {
                    again.findings.insert(again.findings.begin(), about(i, *finding));
                    again.marks.emplace(i, marks_of(again.outputs[i], Criterion(first.outputs[i], {})));
                    again.varies_from.emplace(i, first.outputs[i]);
                }
            }
            passes = report(again, fill, *trial);
        }
        return passes;
    }

    bool check_later(const Step& step) {
        const Fill& fill = step.fill;
        const std::shared_ptr<const Trial> trial = prepare(fill, step.draw);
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
        return report(seen, fill, *trial);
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
            seen.marks[output] = marks_of(seen.outputs[output], criterion, poison);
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
        if (execution_.options.device_timer && has_device_time(outcome, call_)) {
            record("device_time", outcome.device_seconds);
        }
    }

    bool report(const Observation& seen, const Fill& fill, const Trial& trial) const {
        // What was configured must run, so here "unsupported" is no reason to skip.
        if (!seen.answer.ok()) {
            return execution_.went_well({ASSAY_ERROR, seen.answer.reason}, "run");
        }
        for (Finding finding : seen.findings) {
            finding.text.insert(std::min(finding.text.find('\n'), finding.text.size()),
                                " (fill '" + fill.name + "')");
            execution_.fail(finding);
        }
        if (!seen.findings.empty()) {
            keep_outputs(seen, fill, trial);
        }
        return seen.findings.empty();
    }

    void keep_outputs(const Observation& seen, const Fill& fill, const Trial& trial) const {
        if (!seen.marks.empty()) {
            const auto& [index, marks] = *seen.marks.begin();
            const Operand& output = call_.outputs()[index];
            execution_.result.error_map =
                error_map_of(output.role + " (fill '" + fill.name + "')", output.shape, marks);
        }
        for (size_t i = 0; evidence_ != nullptr && i < seen.outputs.size(); ++i) {
            evidence_->outputs.push_back(
                {call_.outputs()[i].role, trial.outputs[i].nearest(), seen.outputs[i],
                 seen.marks.contains(i) ? seen.marks.at(i) : "",
                 seen.varies_from.contains(i) ? std::optional(seen.varies_from.at(i)) : std::nullopt});
        }
    }

    /// They are drawn again, so that a case which passes keeps nothing.
    void keep_inputs() const {
        if (evidence_ == nullptr) {
            return;
        }
        std::vector<Step> steps = plan();
        steps.resize(steps_begun_);
        if (timed_step_) {
            steps.push_back(*timed_step_);
        }
        for (const Step& step : steps) {
            Evidence::Run run{step.fill.name, step.fill.is_smooth, step.configures};
            for (Tensor& input : step.fill.draw(call_, execution_.prepared.random(), step.draw)) {
                run.inputs.push_back(std::make_shared<const Tensor>(std::move(input)));
            }
            evidence_->runs.push_back(std::move(run));
        }
        if (evidence_->outputs.empty()) {
            const Step& last = steps.back();
            const std::shared_ptr<const Trial> trial =
                execution_.prepared.trial(last.fill, last.draw, execution_.profile);
            for (size_t i = 0; i < trial->outputs.size(); ++i) {
                evidence_->outputs.push_back({call_.outputs()[i].role, trial->outputs[i].nearest()});
            }
        }
    }

    const Execution& execution_;
    const Call& call_;
    Evidence* evidence_;
    WeaknessProbe weakness_;
    size_t steps_begun_ = 1;
    /// The last one that began.
    std::optional<Step> timed_step_;
    uint64_t runs_ = 0;
    bool is_fresh_ = true;
};

}  // namespace

void check_runs(const Execution& execution) {
    Runs(execution).check();
}

}  // namespace assay
