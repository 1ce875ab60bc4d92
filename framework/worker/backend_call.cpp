#include "assay/framework/worker/backend_call.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

namespace assay {
namespace {

std::atomic<int> calls_under_way{0};

}  // namespace

std::fenv_t& float_mode_of(const std::string& plugin) {
    static std::mutex mutex;
    static std::map<std::pair<std::thread::id, std::string>, std::fenv_t> modes;
    const std::lock_guard lock(mutex);
    const auto [entry, is_new] = modes.try_emplace({std::this_thread::get_id(), plugin});
    if (is_new) {
        std::fegetenv(&entry->second);
    }
    return entry->second;
}

BackendCall::BackendCall(std::fenv_t& backend_mode) : backend_mode_(backend_mode) {
    ++calls_under_way;
    std::fegetenv(&own_mode_);
    std::fesetenv(&backend_mode_);
}

BackendCall::~BackendCall() {
    std::fegetenv(&backend_mode_);
    std::fesetenv(&own_mode_);
    --calls_under_way;
}

bool BackendCall::is_under_way() {
    return calls_under_way > 0;
}

}  // namespace assay
