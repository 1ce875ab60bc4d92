#include "assay/framework/run/id_filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"

namespace assay {
namespace {

uint64_t parse_id(std::string_view item) {
    const std::optional<int64_t> id = parse_integer(item);
    if (!id || *id < 0) {
        throw InputError(fmt::format(
            "'{}' is not an id; commas go between all items, as in 1,3,5 or 1,...,4 or 7,...", item));
    }
    return *id;
}

}  // namespace

IdFilter::IdFilter(std::string_view text) {
    bool range_is_open = false;
    for (const std::string& part : split(text, ',')) {
        const std::string_view item = trim(part);
        if (item == "..." && !range_is_open) {
            if (ranges_.empty()) {
                ranges_.emplace_back(0, 0);
            }
            range_is_open = true;
            continue;
        }
        const uint64_t id = parse_id(item);
        if (!std::exchange(range_is_open, false)) {
            ranges_.emplace_back(id, id);
        } else if (id < ranges_.back().second) {
            throw InputError(
                fmt::format("the range from {} to {} runs backwards", ranges_.back().second, id));
        } else {
            ranges_.back().second = id;
        }
    }
    if (range_is_open) {
        ranges_.back().second = UINT64_MAX;
    }
}

bool IdFilter::contains(uint64_t id) const {
    return std::any_of(ranges_.begin(), ranges_.end(),
                       [id](const auto& range) { return range.first <= id && id <= range.second; });
}

}  // namespace assay
