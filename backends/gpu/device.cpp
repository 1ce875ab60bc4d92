#include "assay/backends/gpu/device.hpp"

#include <cctype>
#include <charconv>
#include <cstdlib>

namespace assay::backends::gpu {
namespace {

bool contains(std::string_view text, std::string_view part) {
    const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
    return part.empty() ||
           std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

bool matches(const Candidate& candidate, size_t position, std::string_view wanted) {
    if (wanted.empty() || wanted.find_first_not_of("0123456789") != std::string_view::npos) {
        return contains(candidate.name, wanted);
    }
    size_t index = 0;
    const auto parsed = std::from_chars(wanted.data(), wanted.data() + wanted.size(), index);
    return parsed.ec == std::errc() && index == position;
}

bool wants_large_kernels() {
    const char* given = std::getenv("ASSAY_LARGE_KERNELS");
    const std::string value = given != nullptr ? given : "";
    if (!value.empty() && value != "0" && value != "1") {
        throw std::runtime_error("ASSAY_LARGE_KERNELS must be 0 or 1, not \"" + value + "\"");
    }
    return value == "1";
}

}  // namespace

Candidate::Candidate(std::string device_name, Kind claimed) : name(std::move(device_name)), kind(claimed) {
    if (contains(name, "llvmpipe")) {
        kind = mesa_llvmpipe;
    } else if (contains(name, "softpipe")) {
        kind = mesa_softpipe;
    }
}

size_t choose_device(const std::vector<Candidate>& candidates, std::string_view wanted,
                     const std::string& advice, const std::vector<Dropout>& dropouts) {
    std::string reasons;
    for (const Dropout& dropout : dropouts) {
        reasons += (reasons.empty() ? "" : "; ") + dropout.reason;
    }
    if (candidates.empty() && dropouts.empty()) {
        throw plugin::Unsupported(advice);
    }
    if (candidates.empty()) {
        const size_t colon = std::min(advice.find(':'), advice.size());
        throw std::runtime_error(advice.substr(0, colon) + " (" + reasons + ")" + advice.substr(colon));
    }
    std::optional<size_t> best;
    std::string found;
    for (size_t position = 0; position < candidates.size(); ++position) {
        const Candidate& candidate = candidates[position];
        if (matches(candidate, position, wanted) && (!best || candidate.kind < candidates[*best].kind)) {
            best = position;
        }
        found += (position == 0 ? "" : "; ") + std::to_string(position) + ": " + candidate.name;
    }
    if (!best) {
        throw std::runtime_error("no device matches \"" + std::string(wanted) + "\" among " + found +
                                 (reasons.empty() ? "" : ". Also, " + reasons));
    }
    if (wanted.empty() && !dropouts.empty() &&
        (candidates[*best].is_software() || std::ranges::any_of(dropouts, &Dropout::is_broken))) {
        throw std::runtime_error(reasons + ". Repair or remove that, or choose with --device among " + found);
    }
    return *best;
}

std::vector<std::string> names_of(const std::vector<Candidate>& candidates) {
    std::vector<std::string> names(candidates.size());
    std::ranges::transform(candidates, names.begin(), &Candidate::name);
    return names;
}

void Device::describe(assay_device_info& info, const std::string& name, const std::string& driver,
                      const char* profile, const Limits& limits) {
    assay_set_text(&info.name, name.c_str());
    assay_set_text(&info.driver, driver.c_str());
    assay_set_text(&info.profile, profile);
    info.takes_strides = 1;
    limits_ = limits;
    limits_.all_is_large = wants_large_kernels();
}

}  // namespace assay::backends::gpu
