// Shares a number of bytes among the jobs of a run. docs/long-runs.md gives the rules.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>

namespace assay {

class MemoryBudget {
public:
    /// Each job will have a worker for so many backends.
    MemoryBudget(uint64_t bytes, size_t backends);

    /// At least 1.
    size_t most_jobs() const;

    /// What one job holds between its cases, and claims for the case in hand. Used by one thread.
    class Account {
    public:
        explicit Account(MemoryBudget& budget);
        Account(const Account&) = delete;
        Account& operator=(const Account&) = delete;
        ~Account();

        /// Waits until those that asked earlier are admitted, and the case fits or would be alone. Meanwhile
        /// it may call `close_workers`, to make room for another job's case. Throws Interrupted.
        void begin_case(uint64_t bytes, const std::function<void()>& close_workers);
        /// `workers` is what the job's workers now hold. Returns false if they must be closed, because they
        /// have grown and leave the cases of all jobs too little.
        bool end_case(uint64_t workers);
        void workers_closed();
        /// Gives up the job's place, unless it is the last. Returns the number of jobs that stay, or else 0.
        size_t leave();

    private:
        bool fits() const;
        void hold(uint64_t bytes);
        void drop_claim();

        MemoryBudget& budget_;
        uint64_t held_ = 0;
        uint64_t claim_ = 0;
        bool is_running_ = false;
        bool has_left_ = false;
    };

private:
    uint64_t share_of_jobs() const { return bytes_ / 4 * 3; }

    const uint64_t bytes_;
    /// A job counts as at least this, since a driver grows all at once when it first compiles.
    const uint64_t per_job_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<const Account*> waiting_;
    uint64_t held_ = 0;
    uint64_t claimed_ = 0;
    size_t running_ = 0;
    size_t jobs_ = 0;
};

}  // namespace assay
