#include "assay/backends/neon/thread_pool.hpp"

#include <algorithm>

namespace assay::neon {

ThreadPool::ThreadPool(int threads) {
    for (int thread = 1; thread < threads; ++thread) {
        helpers_.emplace_back([this, thread](const std::stop_token& stop) { serve(stop, thread); });
    }
}

void ThreadPool::parallel_for(int64_t count, int64_t grain, const Body& body) {
    Job job{body, count, grain};
    if (helpers_.empty() || count <= grain) {
        job.work(0);
        return;
    }
    std::unique_lock lock(mutex_);
    job_ = &job;
    ++jobs_posted_;
    busy_helpers_ = helpers_.size();
    lock.unlock();
    posted_.notify_all();

    job.work(0);

    lock.lock();
    finished_.wait(lock, [&] { return busy_helpers_ == 0; });
    job_ = nullptr;
}

void ThreadPool::Job::work(int thread) {
    for (int64_t first = next.fetch_add(grain); first < count; first = next.fetch_add(grain)) {
        for (int64_t index = first; index < std::min(count, first + grain); ++index) {
            body(index, thread);
        }
    }
}

void ThreadPool::serve(const std::stop_token& stop, int thread) {
    uint64_t jobs_done = 0;
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [&] { return jobs_posted_ > jobs_done; })) {
        lock.unlock();
        job_->work(thread);
        lock.lock();
        ++jobs_done;
        if (--busy_helpers_ == 0) {
            finished_.notify_one();
        }
    }
}

}  // namespace assay::neon
