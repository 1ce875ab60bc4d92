#include "assay/backends/adapters/common/adapter.hpp"

#include "assay/backends/gpu/device.hpp"

namespace assay::backends {

size_t describe_processor(const assay_options& options, assay_device_info& info,
                          const std::vector<std::string>& names, const std::string& library,
                          const char* profile) {
    std::vector<gpu::Candidate> candidates;
    candidates.reserve(names.size());
    for (const std::string& name : names) {
        candidates.emplace_back(name, gpu::Candidate::cpu);
    }
    const size_t chosen = gpu::choose_device(candidates, options.device, "");
    assay_set_text(&info.name, names[chosen].c_str());
    assay_set_text(&info.driver, library.c_str());
    assay_set_text(&info.profile, profile);
    return chosen;
}

void require_support(bool holds, const std::string& reason) {
    if (!holds) {
        throw Unsupported(reason);
    }
}

bool are_constant(const Call& call, std::initializer_list<const char*> roles) {
    return std::ranges::all_of(roles, [&](const char* role) {
        const std::optional<Tensor> tensor = call.optional_tensor(role);
        return !tensor || tensor->is_constant();
    });
}

bool have_one_quantization(const Tensor& first, const Tensor& second) {
    return first.zero_point() == second.zero_point() && std::ranges::equal(first.scales(), second.scales());
}

void pass_on_refusal(bool call_is_valid, const std::string& reason) {
    require(call_is_valid, reason);
    throw Unsupported(reason);
}

}  // namespace assay::backends
