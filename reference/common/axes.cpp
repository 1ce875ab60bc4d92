#include "assay/reference/common/axes.hpp"

namespace assay::reference {

Shape distinct_axes(const Shape& axes, size_t rank) {
    const auto count = static_cast<int64_t>(rank);
    Shape found;
    for (const int64_t axis : axes) {
        const std::string name = "axis " + std::to_string(axis);
        require(axis >= -count && axis < count,
                "a tensor of rank " + std::to_string(rank) + " has no " + name);
        found.push_back((axis + count) % count);
        require(std::ranges::count(found, found.back()) == 1, name + " is named twice");
    }
    return found;
}

size_t named_axis(const Call& call) {
    return distinct_axes({call.integer("axis")}, call.operands.front().shape.size())[0];
}

}  // namespace assay::reference
