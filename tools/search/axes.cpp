#include "assay/tools/search/axes.hpp"

#include <algorithm>

namespace assay::search {
namespace {

using Kind = Parameter::Kind;

/// Keeps the count of rows from overflowing.
constexpr size_t most_alternatives = size_t{1} << 30;

struct Axis {
    int64_t index;
    int64_t rank;
};

/// The list as it is, if it has no such place.
Shape erased(Shape list, int64_t place, AxisChange change = AxisChange::drop) {
    const bool folds = change == AxisChange::fold;
    if (place >= 0 && place + (folds ? 1 : 0) < std::ssize(list)) {
        if (folds) {
            list[place + 1] *= list[place];
        }
        list.erase(list.begin() + place);
    }
    return list;
}

Shape inserted(Shape list, size_t place, int64_t number) {
    list.insert(list.begin() + static_cast<ptrdiff_t>(place), number);
    return list;
}

/// What numbers of axes, which may count from the end, become once `gone` is gone.
Shape renumbered(Shape axes, Axis gone) {
    const int64_t from_end = gone.index - gone.rank;
    std::erase_if(axes, [&](int64_t axis) { return axis == gone.index || axis == from_end; });
    for (int64_t& axis : axes) {
        axis += axis > gone.index ? -1 : axis < from_end ? 1 : 0;
    }
    return axes;
}

/// The same once there is a new first axis.
Shape shifted(Shape axes) {
    for (int64_t& axis : axes) {
        axis += axis >= 0 ? 1 : 0;
    }
    return axes;
}

std::vector<Shape> lists_without(const Column& column, Axis axis, AxisChange change) {
    const Shape list = column.value.shape();
    const int64_t count = std::ssize(list);
    const int64_t from_end = axis.rank - axis.index;
    if (column.is(Kind::shape)) {
        return {erased(list, count - from_end, change), erased(list, axis.index, change), list};
    }
    if (column.is(Kind::integer)) {
        const Shape other = renumbered(list, axis);
        return {other.empty() ? list : other, list};
    }
    // Pads come as all beginnings and then all ends, or in pairs.
    const int64_t half = count / 2;
    const int64_t pair = count - 2 * from_end;
    const bool has_pads = count % 2 == 0 && from_end <= half;
    return {renumbered(list, axis),
            erased(list, count - from_end),
            erased(list, count - from_end, change),
            erased(list, axis.index),
            has_pads ? erased(erased(list, count - from_end), half - from_end) : list,
            has_pads ? erased(erased(list, pair), pair) : list,
            list};
}

std::vector<Shape> lists_with(const Column& column, int64_t size) {
    const Shape list = column.value.shape();
    if (column.is(Kind::shape)) {
        return {inserted(list, 0, size), list};
    }
    if (column.is(Kind::integer)) {
        return {shifted(list), list};
    }
    return {shifted(list),
            inserted(shifted(list), 0, 0),
            inserted(list, 0, size),
            inserted(list, 0, 1),
            inserted(list, 0, 0),
            inserted(inserted(list, list.size() / 2, 0), 0, 0),
            list};
}

/// `shape` takes only the first of its lists.
template <class Lists>
Alternatives alternatives(const Case& which, const Column& shape, const Lists& lists) {
    Alternatives all(which.row());
    for (const Column& column : columns_of(which)) {
        if (column.name() == shape.name()) {
            all.add(column.name(), {lists(column).front()});
        } else if (column.has_numbers() && !column.is(Kind::size) && column.is_spelled()) {
            all.add(column.name(), lists(column));
        }
    }
    return all;
}

}  // namespace

void Alternatives::add(const std::string& column, const std::vector<Shape>& values) {
    std::vector<Shape>& distinct = columns_.emplace_back(column, std::vector<Shape>()).second;
    for (const Shape& value : values) {
        if (std::find(distinct.begin(), distinct.end(), value) == distinct.end()) {
            distinct.push_back(value);
        }
    }
    size_ = std::min(size_ * distinct.size(), most_alternatives);
}

Row Alternatives::operator[](size_t index) const {
    Row row = row_;
    for (const auto& [column, values] : columns_) {
        row.set(column, values[index % values.size()]);
        index /= values.size();
    }
    return row;
}

Alternatives without_axis(const Case& which, const Column& shape, size_t axis, AxisChange change) {
    const Axis gone{static_cast<int64_t>(axis), std::ssize(shape.value.shape())};
    return alternatives(which, shape,
                        [&](const Column& column) { return lists_without(column, gone, change); });
}

Alternatives with_outer_axis(const Case& which, const Column& shape, int64_t size) {
    return alternatives(which, shape, [&](const Column& column) { return lists_with(column, size); });
}

}  // namespace assay::search
