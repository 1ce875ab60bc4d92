#include "assay/tools/bench/timed_attempt.hpp"

#include <algorithm>

#include "assay/framework/check/timed_runs.hpp"
#include "assay/framework/suite/call_of.hpp"
#include "assay/tools/bench/stopwatch.hpp"
#include "assay/tools/bench/turn.hpp"

namespace assay::bench {
namespace {

// The judge sees three runs on one fill. The first is ordinary. The timed runs, which have inputs of their
// own, come before the second. That stands for several on one upload, and shows a kernel that goes wrong when
// it is repeated. The third starts from poison again, and shows one that has stopped working.
constexpr size_t judged_runs = 3;
constexpr size_t timed_run = 2;

Work work_of(const PreparedCase& prepared) {
    Work work;
    if (const auto& multiply_adds = prepared.which().specification().multiply_adds) {
        work.operations = 2 * static_cast<double>(multiply_adds(prepared.call()));
    }
    for (const Operand& operand : prepared.call().operands) {
        work.bytes += static_cast<double>(operand.count() * operand.element_size());
    }
    return work;
}

struct Progress {
    Timing timing;
    size_t runs = 0;
    /// Why there is no time, although nothing is wrong.
    std::string obstacle;
    /// Of a timed run.
    std::vector<Finding> findings;
};

/// Stands between the judge and the device.
class TimingDevice final : public Device {
public:
    TimingDevice(Device& device, std::optional<PreparedCase>& prepared, const Profile& profile,
                 const Settings& settings, Progress& progress)
        : device_(device), prepared_(prepared), profile_(profile), settings_(settings), progress_(progress) {}

    const DeviceInfo& info() const override { return device_.info(); }
    void begin_case(std::chrono::duration<double> time_limit) override {
        time_limit_ = time_limit;
        device_.begin_case(time_limit);
    }
    std::string take_output() override { return device_.take_output(); }
    Answer validate(const Call& call) override { return device_.validate(call); }
    Answer infer(Call& call) override { return device_.infer(call); }
    Answer configure(const Call& call) override {
        const FileDescriptor turn = wait_for_turn();
        call_ = call;
        return device_.configure(call);
    }
    void release() override { device_.release(); }

    RunOutcome run(const std::vector<Bytes>& buffers, GuardedEnd guarded) override {
        if (++progress_.runs == timed_run) {
            try {
                if (std::optional<RunOutcome> repeated = time(buffers, guarded)) {
                    return std::move(*repeated);
                }
            } catch (const RunFailed& failure) {
                return {failure.answer};
            } catch (const RunWasWrong& wrong) {
                progress_.findings = wrong.findings;
            }
        }
        const FileDescriptor turn = wait_for_turn();
        return device_.run(buffers, guarded);
    }

private:
    FileDescriptor wait_for_turn() {
        if (settings_.lock_file.empty()) {
            return FileDescriptor();
        }
        FileDescriptor turn = take_turn(settings_.lock_file);
        // The wait is no fault of the backend's.
        device_.begin_case(time_limit_);
        return turn;
    }

    /// Gives what the runs on `buffers` left, unless the case cannot be timed.
    std::optional<RunOutcome> time(const std::vector<Bytes>& buffers, GuardedEnd guarded) {
        const Fill& fill = prepared_->steps.front().fill;
        if (!draws_differ(fill, call_, prepared_->random())) {
            progress_.obstacle =
                "its inputs cannot change from run to run, so a kept result would pass for work";
            return std::nullopt;
        }
        FileDescriptor turn = wait_for_turn();
        auto* timed = dynamic_cast<TimedDevice*>(&device_);
        const Answer loaded = timed != nullptr ? timed->load(buffers, guarded) : no_timing();
        if (loaded.status == ASSAY_UNSUPPORTED) {
            progress_.obstacle = loaded.reason;
            return std::nullopt;
        }
        if (!loaded.ok()) {
            throw RunFailed{loaded};
        }
        FreshRuns runs(device_, *prepared_, call_, fill, profile_, buffers);
        Stopwatch stopwatch(*timed, buffers, time_limit_);
        Timing& timing = progress_.timing;
        if (!stopwatch.time(runs, settings_, timing)) {
            progress_.obstacle = timing.impossible_device_time.empty() ? "the backend gives no device time"
                                                                       : timing.impossible_device_time;
        }
        RunOutcome repeated = stopwatch.keep_busy({});
        turn.close();
        runs.judge_fastest(timing.clock);
        return repeated;
    }

    Device& device_;
    std::optional<PreparedCase>& prepared_;
    const Profile& profile_;
    const Settings& settings_;
    Progress& progress_;
    Call call_;
    std::chrono::duration<double> time_limit_{};
};

void skip(CaseResult& result, const std::string& reason) {
    result.status = Status::skipped;
    result.skip_reason = reason;
}

/// They came before whatever else went wrong.
void add_findings(const std::vector<Finding>& findings, CaseResult& result) {
    if (findings.empty()) {
        return;
    }
    if (!is_failure(result.status)) {
        result.status = Status::failed;
        result.failure_kind = findings.front().kind;
    }
    std::ranges::transform(findings, std::inserter(result.errors, result.errors.begin()), &Finding::text);
}

void blame_timing(CaseResult& result) {
    result.failure_kind += " in timing";
    for (std::string& error : result.errors) {
        error.insert(0, "in timing: ");
    }
}

}  // namespace

std::optional<Timing> timed_attempt(const Case& which, std::optional<PreparedCase>& prepared,
                                    std::unique_ptr<Device>& device, const Profile& profile,
                                    RunOptions options, const Settings& settings, CaseResult& result) {
    if (which.test().kind != Test::Kind::run) {
        skip(result, "only a case that runs one operator can be timed");
        return std::nullopt;
    }
    const auto attempt_with = [&](Progress& progress) {
        std::unique_ptr<Device> between =
            std::make_unique<TimingDevice>(*device, prepared, profile, settings, progress);
        attempt(which, prepared, between, profile, options, result);
        if (!between) {
            device.reset();
        }
    };
    options.configure_only = !settings.all_fills;
    Progress untimed{.runs = timed_run};
    attempt_with(untimed);
    if (result.status != Status::passed) {
        return std::nullopt;
    }
    const CaseResult validated = result;

    Progress progress{{.name = result.name, .work = work_of(*prepared)}};
    options.configure_only = false;
    options.iterations = judged_runs;
    prepared->steps = {{fills_of(which, prepared->call(), profile).at(0), 0, true}};
    attempt_with(progress);
    prepared->steps.clear();
    result.seconds += validated.seconds;
    result.output.insert(0, validated.output);
    result.weak = settings.all_fills ? validated.weak : result.weak;

    add_findings(progress.findings, result);
    if (is_failure(result.status) && progress.runs >= timed_run) {
        blame_timing(result);
    } else if (result.status == Status::passed && !progress.obstacle.empty()) {
        skip(result, progress.obstacle);
    }
    return result.status == Status::passed ? std::optional(std::move(progress.timing)) : std::nullopt;
}

}  // namespace assay::bench
