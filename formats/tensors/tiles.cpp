#include "assay/formats/tensors/tiles.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace assay::formats {
namespace {

/// A Fortran array is the C array of the reversed axes.
Shape outermost_first(Shape sizes, bool fortran_order) {
    if (fortran_order) {
        std::reverse(sizes.begin(), sizes.end());
    }
    return sizes;
}

/// The smallest box of which a file holds about `run` elements in a row.
Shape box_for_run(const TensorFile& file, int64_t run) {
    Shape box = outermost_first(file.shape, file.fortran_order);
    for (size_t axis = box.size(); axis-- > 0;) {
        box[axis] = std::clamp<int64_t>(run, 1, box[axis]);
        run /= box[axis];
    }
    return outermost_first(box, file.fortran_order);
}

/// With different orders, a tile must be long in both files' fastest axes, or one is read by the element.
Shape tile_shape(const TensorFile& first, const TensorFile& second, int64_t edge) {
    Shape best;
    for (int64_t run = edge; run <= edge * edge; run *= 2) {
        Shape box = box_for_run(first, run);
        const Shape other = box_for_run(second, run);
        std::transform(box.begin(), box.end(), other.begin(), box.begin(),
                       [](int64_t a, int64_t b) { return std::max(a, b); });
        if (run == edge || element_count(box) <= edge * edge) {
            best = box;
        }
    }
    return best;
}

/// In the file's own order.
void read_box(const TensorFile& file, const Tile& tile, Bytes& bytes) {
    const Shape whole = outermost_first(file.shape, file.fortran_order);
    const Shape origin = outermost_first(tile.origin, file.fortran_order);
    const Shape strides = dense_strides(whole);
    Shape outer = outermost_first(tile.shape, file.fortran_order);
    int64_t run = 1;
    for (bool is_whole = true; is_whole && !outer.empty(); outer.pop_back()) {
        run *= outer.back();
        is_whole = outer.back() == whole[outer.size() - 1];
    }
    const int64_t start = std::inner_product(origin.begin(), origin.end(), strides.begin(), int64_t{0});
    bytes.resize(element_count(tile.shape) * word_size(file.type));
    for_each_offset(outer, strides, [&](int64_t index, int64_t offset) {
        file.read(start + offset, run, bytes.data() + index * run * word_size(file.type));
    });
}

void reorder(const Bytes& from, const Tile& tile, size_t size, Bytes& to) {
    const Shape shape = outermost_first(tile.shape, tile.fortran_order);
    const Shape strides = outermost_first(dense_strides(outermost_first(shape, true)), true);
    to.resize(from.size());
    for_each_offset(shape, strides, [&](int64_t index, int64_t offset) {
        std::memcpy(&to[index * size], &from[offset * size], size);
    });
}

/// Returns false after the last tile.
bool advance(Tile& tile, const Shape& step, const Shape& whole) {
    for (size_t i = 0; i < whole.size(); ++i) {
        const size_t axis = tile.fortran_order ? i : whole.size() - 1 - i;
        const bool wraps = tile.origin[axis] + step[axis] >= whole[axis];
        tile.origin[axis] = wraps ? 0 : tile.origin[axis] + step[axis];
        tile.shape[axis] = std::min(step[axis], whole[axis] - tile.origin[axis]);
        if (!wraps) {
            return true;
        }
    }
    return false;
}

}  // namespace

int64_t Tile::offset_of(int64_t index, const Shape& strides) const {
    int64_t offset = 0;
    for (size_t i = 0; i < shape.size(); ++i) {
        const size_t axis = fortran_order ? i : shape.size() - 1 - i;
        offset += (origin[axis] + index % shape[axis]) * strides[axis];
        index /= shape[axis];
    }
    return offset;
}

void for_each_tile(const TensorFile& first, const TensorFile& second,
                   const std::function<void(const Tile&, const Bytes&, const Bytes&)>& visit, int64_t edge) {
    if (element_count(first.shape) == 0) {
        return;
    }
    const Shape step = tile_shape(first, second, edge);
    Tile tile{Shape(step.size(), 0), step, first.fortran_order};
    Bytes first_bytes;
    Bytes second_bytes;
    Bytes reordered;
    do {
        read_box(first, tile, first_bytes);
        read_box(second, tile, second_bytes);
        if (second.fortran_order != tile.fortran_order) {
            reorder(second_bytes, tile, word_size(second.type), reordered);
            second_bytes.swap(reordered);
        }
        visit(tile, first_bytes, second_bytes);
    } while (advance(tile, step, first.shape));
}

}  // namespace assay::formats
