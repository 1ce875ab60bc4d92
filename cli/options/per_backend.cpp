#include "assay/cli/options/per_backend.hpp"

#include <algorithm>
#include <cctype>

#include "assay/framework/core/text.hpp"

namespace assay::cli {

bool same_backend(std::string_view first, std::string_view second) {
    const auto usual = [](std::string_view name) { return equal_ignoring_case(name, "GC") ? "GLES" : name; };
    return equal_ignoring_case(usual(first), usual(second));
}

Prefixed Prefixed::parse(const std::string& text) {
    const auto end = std::find_if_not(text.begin(), text.end(), [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
    });
    if (end == text.begin() || end == text.end() || *end != '=') {
        return {"", text};
    }
    return {{text.begin(), end}, {end + 1, text.end()}};
}

void PerBackend::declare(Options& options, const std::string& value_name, std::string help, Take check) {
    options.value(flag_, "[BACKEND=]" + value_name, std::move(help),
                  [this, check = std::move(check)](const std::string& text) {
                      given_.push_back(Prefixed::parse(text));
                      if (check) {
                          check(given_.back().value);
                      }
                  });
}

std::optional<std::string> PerBackend::find(std::string_view backend) const {
    std::optional<std::string> for_all;
    std::optional<std::string> own;
    for (const Prefixed& each : given_) {
        if (each.backend.empty()) {
            for_all = each.value;
        } else if (same_backend(each.backend, backend)) {
            own = each.value;
        }
    }
    return own ? own : for_all;
}

std::vector<std::string> PerBackend::prefixes() const {
    std::vector<std::string> names;
    for (const Prefixed& each : given_) {
        if (!each.backend.empty()) {
            names.push_back(each.backend);
        }
    }
    return names;
}

}  // namespace assay::cli
