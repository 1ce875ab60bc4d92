#include "assay/backends/adapters/xnnpack/instruction_sets.hpp"

#include <cpuinfo.h>

#include "assay/backends/adapters/common/adapter.hpp"

namespace assay::backends::xnnpack {
namespace {

struct InstructionSet {
    std::string device;
    /// What the set adds to the next narrower one, in the record of the processor that XNNPACK reads.
    std::vector<bool*> features;
};

std::vector<InstructionSet> sets_of_processor() {
    require_support(cpuinfo_initialize(), "XNNPACK cannot identify this processor");
#if CPUINFO_ARCH_X86_64
    std::vector<InstructionSet> sets{
        {"CPU (AVX-512)", {&cpuinfo_isa.avx512f}},
        {"CPU (AVX2)", {&cpuinfo_isa.avx2, &cpuinfo_isa.fma3, &cpuinfo_isa.f16c}},
        {"CPU (AVX)", {&cpuinfo_isa.avx, &cpuinfo_isa.xop}},
        {"CPU (SSE4.1)", {&cpuinfo_isa.sse4_1, &cpuinfo_isa.ssse3}}};
    std::erase_if(sets, [](const InstructionSet& set) { return !*set.features.front(); });
    sets.push_back({"CPU (SSE2)", {}});
    return sets;
#else
    return {{"CPU", {}}};
#endif
}

/// As they were before any was hidden.
const std::vector<InstructionSet>& instruction_sets() {
    static const std::vector<InstructionSet> sets = sets_of_processor();
    return sets;
}

}  // namespace

std::vector<std::string> device_names() {
    std::vector<std::string> names;
    for (const InstructionSet& set : instruction_sets()) {
        names.push_back(set.device);
    }
    return names;
}

// XNNPACK has no setting for this, so the wider sets are hidden from it.
void hold_to_device(size_t position) {
    static const size_t first_choice = position;
    if (position != first_choice) {
        throw std::runtime_error("XNNPACK picks its kernels once in a process, and has picked those of " +
                                 instruction_sets()[first_choice].device);
    }
    for (size_t wider = 0; wider < position; ++wider) {
        for (bool* feature : instruction_sets()[wider].features) {
            *feature = false;
        }
    }
}

}  // namespace assay::backends::xnnpack
