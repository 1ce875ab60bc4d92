#include "assay/formats/tensors/archives.hpp"

#include <fmt/core.h>

#include "assay/framework/results/wording.hpp"

namespace assay::formats {

std::string quoted_name(const std::string& name) {
    return "'" + report::shorten(report::one_line(name), 100) + "'";
}

size_t find_member(const BinaryFile& file, const std::vector<std::string>& names,
                   const std::optional<std::string>& name) {
    constexpr size_t most_listed = 8;
    if (names.empty()) {
        file.fail("it holds no tensor");
    }
    if (!name && names.size() == 1) {
        return 0;
    }
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
        if (std::ranges::count(names, *name) > 1) {
            file.fail("it holds several tensors named " + quoted_name(*name));
        }
        return found - names.begin();
    }
    std::string list = quoted_name(names[0]);
    for (size_t index = 1; index < std::min(names.size(), most_listed); ++index) {
        list += ", " + quoted_name(names[index]);
    }
    if (names.size() > most_listed) {
        list += fmt::format(" and {} more", names.size() - most_listed);
    }
    file.fail(name ? fmt::format("it has no tensor {}, only {}", quoted_name(*name), list)
                   : fmt::format("it holds {}; add ,name=NAME to the file's name to choose one", list));
}

}  // namespace assay::formats
