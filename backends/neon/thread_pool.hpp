#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace assay::neon {

/// Threads that sleep between jobs. The caller of `parallel_for` is thread 0.
class ThreadPool {
public:
    /// Must not throw. `thread` is below size(), for choosing scratch memory.
    using Body = std::function<void(int64_t index, int thread)>;

    explicit ThreadPool(int threads);

    int size() const { return static_cast<int>(helpers_.size()) + 1; }

    /// Calls `body` for each index below `count`, and waits. A thread takes `grain` indices at a time.
    void parallel_for(int64_t count, int64_t grain, const Body& body);

private:
    struct Job {
        const Body& body;
        int64_t count;
        int64_t grain;
        std::atomic<int64_t> next = 0;

        void work(int thread);
    };

    void serve(const std::stop_token& stop, int thread);

    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::condition_variable_any finished_;
    Job* job_ = nullptr;
    uint64_t jobs_posted_ = 0;
    size_t busy_helpers_ = 0;
    // Last, so that the threads end before what they use is destroyed.
    std::vector<std::jthread> helpers_;
};

}  // namespace assay::neon
