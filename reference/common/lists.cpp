#include "assay/reference/common/lists.hpp"

namespace assay::reference {

Shape listed_integers(const Call& call, const std::string& name, size_t count, int64_t lowest,
                      int64_t highest) {
    const Shape values = call.integers(name);
    require(
        values.size() == count && std::ranges::min(values) >= lowest && std::ranges::max(values) <= highest,
        name + " must be " + std::to_string(count) + " numbers from " + std::to_string(lowest) + " to " +
            std::to_string(highest));
    return values;
}

}  // namespace assay::reference
