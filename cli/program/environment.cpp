#include "assay/cli/program/environment.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "assay/cli/options/driver_variables.hpp"

namespace assay::cli {
namespace {

/// The least of a control group and those above it. A container may see only the topmost.
uint64_t limit_of_group(const std::string& root, const std::string& group, const char* file) {
    uint64_t own = 0;
    if (!(std::ifstream(root + group + "/" + file) >> own)) {
        own = UINT64_MAX;
    }
    return group.empty() ? own : std::min(own, limit_of_group(root, group.substr(0, group.rfind('/')), file));
}

}  // namespace

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool output_is_terminal() {
    return isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb";
}

size_t terminal_width() {
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool colors_by_default() {
    return output_is_terminal() && environment("NO_COLOR").empty();
}

uint64_t usable_memory() {
    uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::string group = line.substr(std::min(line.find('/'), line.size()));
        if (line.starts_with("0::")) {
            bytes = std::min(bytes, limit_of_group("/sys/fs/cgroup", group, "memory.max"));
        } else if (line.find(":memory:") != std::string::npos) {
            bytes = std::min(bytes, limit_of_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
        }
    }
    return bytes;
}

std::vector<std::string> driver_variables() {
    std::vector<std::string> words;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view word = *entry;
        const size_t equals = word.find('=');
        if (equals != std::string_view::npos &&
            belongs_in_rerun(word.substr(0, equals), word.substr(equals + 1))) {
            words.emplace_back(word);
        }
    }
    std::ranges::sort(words);
    if (!words.empty()) {
        words.insert(words.begin(), "env");
    }
    return words;
}

}  // namespace assay::cli
