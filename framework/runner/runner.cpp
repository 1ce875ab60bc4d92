#include "assay/framework/runner/runner.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/core/jobs.hpp"
#include "assay/framework/core/out_of_memory.hpp"
#include "assay/framework/runner/attempt.hpp"
#include "assay/framework/runner/case_memory.hpp"
#include "assay/framework/runner/evidence.hpp"
#include "assay/framework/runner/known_results.hpp"
#include "assay/framework/runner/memory_budget.hpp"
#include "assay/framework/runner/result_list.hpp"
#include "assay/framework/runner/schedule.hpp"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// After a case of this size, what it freed goes back to the system.
constexpr uint64_t large_case = 64 << 20;
constexpr std::chrono::milliseconds between_measurements{100};
/// Workers that outgrow their room sooner than this are no better for being replaced.
constexpr size_t least_cases_per_worker = 100;

/// What the jobs of a run share.
class Run {
public:
    Run(const Selection& selected, const std::vector<Backend>& all, const RunOptions& chosen,
        const RunListener& hearer, RunRecord earlier)
        : selection(selected),
          backends(all),
          options(chosen),
          listener(hearer),
          budget(chosen.memory, selected.busy_backends().size()),
          jobs(std::min({chosen.jobs, selected.entries().size(), budget.most_jobs()})),
          order_(schedule(selected, jobs)),
          progress_(all.size()),
          record_(std::move(earlier)) {
        for (const CaseResult& result : record_.results) {
            earlier_ids_.push_back(result.id);
        }
        std::ranges::sort(earlier_ids_);
        make_room(record_.results, selection.size());
        for (const DeviceRecord& device : std::exchange(record_.devices, {})) {
            for (size_t backend = 0; backend < all.size(); ++backend) {
                if (device.backend == all[backend].name) {
                    progress_[backend].device = device;
                }
            }
        }
    }

    const Selection& selection;
    const std::vector<Backend>& backends;
    const RunOptions& options;
    const RunListener& listener;
    MemoryBudget budget;
    const size_t jobs;

    /// The next entry for a job, if the run goes on.
    const Selection::Entry* take() {
        const size_t index = next_++;
        return index < order_.size() && !is_stopped_ ? order_[index] : nullptr;
    }

    bool wants(uint32_t backend) {
        const std::lock_guard lock(mutex_);
        return !is_stopped_ && !progress_[backend].is_given_up;
    }

    bool wants(const Selection::Entry& entry, uint32_t backend) {
        return !std::ranges::binary_search(earlier_ids_, selection.id_of(entry, backend)) && wants(backend);
    }

    /// Throws DeviceUnavailable if the backend has had another device, which its results would be put down
    /// to.
    void opened(uint32_t backend, const DeviceRecord& device) {
        const std::lock_guard lock(mutex_);
        std::optional<DeviceRecord>& known = progress_[backend].device;
        if (known && *known != device) {
            throw DeviceUnavailable("its device changed from " + known->name + " (" + known->driver +
                                    ") to " + device.name + " (" + device.driver + ")");
        }
        known = device;
    }

    void give_up(uint32_t backend, const std::string& why) {
        const std::lock_guard lock(mutex_);
        if (!std::exchange(progress_[backend].is_given_up, true)) {
            stop_reasons_.push_back(backends[backend].name + " was given up: " + why);
        }
    }

    /// Smaller cases may still fit, so the run goes on. Only the first case is named.
    void leave_out(const OutOfMemory& error) {
        const std::lock_guard lock(mutex_);
        if (!std::exchange(lacked_memory_, true)) {
            stop_reasons_.emplace_back(error.what());
        }
    }

    void finished(uint64_t id, CaseResult result) {
        result.id = id;
        const std::lock_guard lock(reporting_);
        if (options.stop_on_error && is_unexpected(result)) {
            stop("stopped at the first error");
        }
        if (listener.finished) {
            listener.finished(result);
        }
        record_.results.push_back(std::move(result));
    }

    void tell_jobs(size_t count) {
        const std::lock_guard lock(reporting_);
        if (listener.fewer_jobs) {
            listener.fewer_jobs(count);
        }
    }

    void stop(const std::string& why) {
        const std::lock_guard lock(mutex_);
        if (!is_stopped_.exchange(true)) {
            stop_reasons_.push_back(why);
        }
    }

    /// Once all jobs have ended.
    RunRecord record() {
        RunRecord made = std::move(record_);
        made.seed = options.seed;
        for (const Progress& backend : progress_) {
            if (backend.device) {
                made.devices.push_back(*backend.device);
            }
        }
        sort_by_id(made.results);
        made.not_run = selection.size() - made.results.size();
        if (made.not_run > 0) {
            made.stop_reasons = stop_reasons_;
        }
        return made;
    }

private:
    struct Progress {
        std::optional<DeviceRecord> device;
        bool is_given_up = false;
    };

    const std::vector<const Selection::Entry*> order_;
    std::vector<uint64_t> earlier_ids_;
    /// For the listener and the results. A listener may wait for a disk, which must not keep a case from
    /// starting.
    std::mutex reporting_;
    std::mutex mutex_;
    std::vector<Progress> progress_;
    RunRecord record_;
    std::vector<std::string> stop_reasons_;
    bool lacked_memory_ = false;
    std::atomic<size_t> next_ = 0;
    std::atomic<bool> is_stopped_ = false;
};

/// One thread, with a device of its own for each backend.
class Job {
public:
    explicit Job(Run& run) : run_(run), account_(run.budget), slots_(run.backends.size()) {}

    void work() {
        try {
            while (const Selection::Entry* entry = run_.take()) {
                if (!run_entry(*entry)) {
                    break;
                }
            }
        } catch (const Interrupted&) {
            run_.stop(std::string("interrupted by SIG") + sigabbrev_np(interrupt_signal));
        } catch (const std::exception& error) {
            run_.stop(reason_of(error));
        }
    }

private:
    struct Slot {
        std::unique_ptr<Device> device;
        Profile profile;
    };

    /// Returns whether the job goes on.
    bool run_entry(const Selection::Entry& entry) {
        throw_if_interrupted();
        if (std::ranges::none_of(entry.backends, [&](uint32_t each) { return run_.wants(entry, each); })) {
            return true;
        }
        const Case which(*entry.test, entry.test->rows[entry.row]);
        if (run_.jobs == 1) {
            run_on_backends(entry, which);
            return true;
        }
        const uint64_t bytes = estimated_memory(which, entry.backends.size());
        account_.begin_case(bytes, [this] { close_workers(); });
        run_on_backends(entry, which);
        return give_back(bytes);
    }

    void run_on_backends(const Selection::Entry& entry, const Case& which) {
        std::optional<PreparedCase> prepared;
        for (const uint32_t backend : entry.backends) {
            throw_if_interrupted();
            if (run_.wants(entry, backend) && open(backend)) {
                try {
                    run_.finished(run_.selection.id_of(entry, backend), run_case(which, prepared, backend));
                } catch (const OutOfMemory& error) {
                    slots_[backend].device.reset();
                    run_.leave_out(error);
                }
                pause();
            }
        }
    }

    /// Returns whether there is still room for this job.
    bool give_back(uint64_t bytes) {
        if (bytes >= large_case) {
            malloc_trim(0);
        }
        if (bytes >= large_case || Clock::now() - measured_ >= between_measurements) {
            measure_workers();
        }
        const bool grew_quickly = ++cases_on_workers_ < least_cases_per_worker;
        if (account_.end_case(worker_bytes_)) {
            return true;
        }
        close_workers();
        account_.workers_closed();
        const size_t staying = grew_quickly ? account_.leave() : 0;
        if (staying > 0) {
            run_.tell_jobs(staying);
        }
        return staying == 0;
    }

    void measure_workers() {
        measured_ = Clock::now();
        worker_bytes_ = 0;
        for (const Slot& slot : slots_) {
            worker_bytes_ += slot.device ? slot.device->memory_held() : 0;
        }
    }

    void close_workers() {
        for (Slot& slot : slots_) {
            slot.device.reset();
        }
        cases_on_workers_ = 0;
        worker_bytes_ = 0;
        measured_ = {};
    }

    bool open(uint32_t index) {
        const Backend& backend = run_.backends[index];
        Slot& slot = slots_[index];
        for (int attempt = 1; !slot.device && run_.wants(index); ++attempt) {
            try {
                std::unique_ptr<Device> device = backend.open();
                const DeviceInfo& info = device->info();
                slot.profile = profile_of(backend, info);
                run_.opened(index, {backend.name, info.name, info.driver, slot.profile.text});
                slot.device = std::move(device);
            } catch (const std::runtime_error& error) {
                if (attempt == attempts_to_open) {
                    run_.give_up(index, error.what());
                }
            }
        }
        return slot.device != nullptr;
    }

    CaseResult run_case(const Case& which, std::optional<PreparedCase>& prepared, uint32_t backend) {
        const KnownResults* known = run_.options.known;
        CaseResult result = result_before_running(which, run_.backends[backend].name, known);
        Evidence evidence;
        if (result.status != Status::skipped) {
            try_case(which, prepared, slots_[backend], result, run_.listener.failed ? &evidence : nullptr);
        }
        if (known != nullptr) {
            known->apply(result);
        }
        if (run_.options.configure_only && result.status == Status::passed) {
            // It may still fail when it runs.
            result.expected.reset();
        }
        while (needs_retry(result) && reopen(backend)) {
            CaseResult again;
            try_case(which, prepared, slots_[backend], again);
            const std::string error = again.errors.empty() ? "" : again.errors.front();
            result.retries.push_back({again.status, error.substr(0, error.find('\n'))});
            result.seconds += again.seconds;
        }
        if (run_.listener.failed && is_failure(result.status)) {
            run_.listener.failed(result, evidence);
        }
        return result;
    }

    bool needs_retry(const CaseResult& result) const {
        return result.retries.size() < run_.options.retries && result.status != Status::skipped &&
               deviates(result) && !is_flaky(result);
    }

    /// A failure that only follows other cases then shows as a flake.
    bool reopen(uint32_t backend) {
        slots_[backend].device.reset();
        return open(backend);
    }

    void try_case(const Case& which, std::optional<PreparedCase>& prepared, Slot& slot, CaseResult& result,
                  Evidence* evidence = nullptr) const {
        if (run_.listener.attempt) {
            run_.listener.attempt(which, prepared, slot.device, slot.profile, result);
        } else {
            attempt(which, prepared, slot.device, slot.profile, run_.options, result, evidence);
        }
    }

    void pause() const {
        constexpr double between_checks = 0.05;
        for (double left = run_.options.delay_seconds; left > 0 && interrupt_signal == 0;
             left -= between_checks) {
            std::this_thread::sleep_for(Seconds(std::min(left, between_checks)));
        }
    }

    Run& run_;
    /// Outlives the workers that it accounts for.
    MemoryBudget::Account account_;
    std::vector<Slot> slots_;
    size_t cases_on_workers_ = 0;
    uint64_t worker_bytes_ = 0;
    Clock::time_point measured_;
};

}  // namespace

Profile profile_of(const Backend& backend, const DeviceInfo& info) {
    try {
        return Profile::parse(backend.profile.empty() ? info.profile : backend.profile);
    } catch (const InputError& error) {
        throw DeviceUnavailable(error.what());
    }
}

RunRecord run(const Selection& selection, const std::vector<Backend>& backends, const RunOptions& options,
              const RunListener& listener, RunRecord earlier) {
    const Clock::time_point start = Clock::now();
    Run shared(selection, backends, options, listener, std::move(earlier));
    if (shared.jobs < std::min(options.jobs, selection.entries().size())) {
        shared.tell_jobs(shared.jobs);
    }
    run_jobs(shared.jobs, [&shared] { Job(shared).work(); });
    RunRecord record = shared.record();
    record.seconds += Seconds(Clock::now() - start).count();
    return record;
}

}  // namespace assay
