#include "assay/tests/adapters/instruction_sets.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

namespace assay::test {

bool InstructionSet::runs_on_host() const {
    std::ifstream processor("/proc/cpuinfo");
    const std::set<std::string> words(std::istream_iterator<std::string>(processor), {});
    return std::ranges::all_of(host_flags, [&](const std::string& flag) { return words.contains(flag); });
}

}  // namespace assay::test
