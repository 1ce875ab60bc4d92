#include "assay/cli/memory/capacity.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "assay/framework/core/text.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t unlimited = uint64_t{1} << 62;

/// From a line such as "MemTotal:  8000 kB".
std::optional<uint64_t> bytes_in(const char* file, std::string_view key) {
    std::ifstream in(file);
    for (std::string word; in >> word;) {
        if (word == key && in >> word) {
            return parse_integer(word).value_or(0) * uint64_t{1024};
        }
    }
    return std::nullopt;
}

/// The least of a control group and those above it. A container may see only the topmost.
uint64_t limit_of_group(const std::string& root, const fs::path& group, const char* file) {
    std::string word;
    std::ifstream(root + group.string() + "/" + file) >> word;
    const uint64_t own = parse_integer(word).value_or(unlimited);
    return group.has_relative_path() ? std::min(own, limit_of_group(root, group.parent_path(), file)) : own;
}

uint64_t capacity() {
    uint64_t memory = bytes_in("/proc/meminfo", "MemTotal:").value_or(unlimited);
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::string group = line.substr(std::min(line.find('/'), line.size()));
        if (line.starts_with("0::")) {
            memory = std::min(memory, limit_of_group("/sys/fs/cgroup", group, "memory.max"));
        } else if (line.find(":memory:") != std::string::npos) {
            memory =
                std::min(memory, limit_of_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
        }
    }
    return memory + bytes_in("/proc/meminfo", "SwapTotal:").value_or(0);
}

}  // namespace

bool has_room_for(uint64_t bytes) {
    static const uint64_t most = capacity() / 8 * 7;
    const uint64_t used = bytes_in("/proc/self/status", "RssAnon:").value_or(0) +
                          bytes_in("/proc/self/status", "VmSwap:").value_or(0);
    return bytes <= most - std::min(used, most);
}

}  // namespace assay::cli
