#include "assay/framework/device/incidents.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace assay {
namespace {

/// Each worker of a long run may end in the same way, and print other addresses.
constexpr size_t most_kept = 8;
constexpr int no_verdict = 2;

std::mutex mutex;
std::vector<std::string> incidents;

void report_the_rest(int exit_code, void* /*argument*/) {
    const std::vector<std::string> rest = take_incidents();
    for (const std::string& incident : rest) {
        static_cast<void>(std::fprintf(stderr, "assay: %s\n", incident.c_str()));
    }
    if (!rest.empty() && exit_code == 0) {
        static_cast<void>(std::fflush(nullptr));
        std::_Exit(no_verdict);
    }
}

}  // namespace

void note_incident(const std::string& what) {
    [[maybe_unused]] static const int registered = on_exit(report_the_rest, nullptr);
    const std::lock_guard lock(mutex);
    if (incidents.size() < most_kept && std::ranges::count(incidents, what) == 0) {
        incidents.push_back(what);
    }
}

std::vector<std::string> take_incidents() {
    const std::lock_guard lock(mutex);
    return std::exchange(incidents, {});
}

}  // namespace assay
