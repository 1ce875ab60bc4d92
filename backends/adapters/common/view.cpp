#include "assay/backends/adapters/common/view.hpp"

#include <cstring>
#include <numeric>

namespace assay::backends {
namespace {

/// Calls `visit` with the address of each element, and its offset in bytes in a dense copy.
void for_each_element(const View& view, const auto& visit) {
    const Loops loops = view.along(0, view.rank());
    const int64_t size = view.tensor.element_size();
    for (int64_t row = 0, rows = loops.rows(); row < rows; ++row) {
        uint8_t* first = view.tensor.data<uint8_t>() + loops.row_offset(0, row) * size;
        for (int64_t column = 0; column < loops.columns(); ++column) {
            visit(first + column * loops.strides[0].back() * size, (row * loops.columns() + column) * size);
        }
    }
}

}  // namespace

View View::channels_last(const Tensor& image, Layout layout) {
    return layout == Layout::nhwc ? View{image} : View{image}.permuted({0, 2, 3, 1});
}

View View::of(const Matrices& matrices, int rank) {
    View view{matrices.tensor};
    // An output has every axis of batches, but lacks that of the rows or columns if an input is a vector.
    const int own_axes = view.tensor.is_output() ? view.rank() - (rank - 2) : std::min(view.rank(), 2);
    view.shape.resize(view.shape.size() - own_axes);
    view.strides.resize(view.shape.size());
    view.shape.insert(view.shape.end(), {matrices.rows, matrices.columns});
    view.strides.insert(view.strides.end(), {std::max<int64_t>(matrices.row_stride, 1),
                                             std::max<int64_t>(matrices.column_stride, 1)});
    view.strides.insert(view.strides.begin(), rank - view.rank(), 1);
    view.shape.insert(view.shape.begin(), rank - view.rank(), 1);
    return view;
}

View View::of(const Tensor& tensor, const Lines& lines) {
    Dims order(tensor.rank());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(), [&](int64_t axis) { return lines.line[axis] == 1; });
    return View{tensor}.permuted(order);
}

View View::kept(const Tensor& tensor, const Lines& lines) {
    View view{tensor, lines.kept, Dims(lines.kept.size(), 1)};
    int own = 0;
    for (int axis = 0; axis < view.rank(); ++axis) {
        if (view.shape[axis] > 1) {
            while (tensor.size(own) == 1) {
                ++own;
            }
            view.strides[axis] = tensor.stride(own++);
        }
    }
    return view;
}

View View::permuted(const Dims& order) const {
    View view{tensor, {}, {}};
    for (const int64_t axis : order) {
        view.shape.push_back(shape[axis]);
        view.strides.push_back(strides[axis]);
    }
    return view;
}

Loops View::along(int first, int last) const {
    const auto part = [&](const Dims& all) { return Dims(all.begin() + first, all.begin() + last); };
    return Loops::merge(part(shape), {part(strides)});
}

bool View::is_dense() const {
    return along(0, rank()).strides[0] == Dims{1};
}

void View::copy_to(void* dense) const {
    for_each_element(*this, [&](const uint8_t* element, int64_t offset) {
        std::memcpy(static_cast<uint8_t*>(dense) + offset, element, tensor.element_size());
    });
}

void View::copy_from(const void* dense) const {
    for_each_element(*this, [&](uint8_t* element, int64_t offset) {
        std::memcpy(element, static_cast<const uint8_t*>(dense) + offset, tensor.element_size());
    });
}

}  // namespace assay::backends
