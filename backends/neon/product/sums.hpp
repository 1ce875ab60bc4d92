#pragma once

#include "assay/backends/neon/product/kernel.hpp"
#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon {

/// Replaces each vector of what a Product::Sink received by change(vector, the index of its first lane).
template <class Change>
void change_sums(float* sums, int64_t count, const Change& change) {
    for (int64_t first = 0; first < count; first += tile_columns) {
        float32x4x4_t vectors = vld1q_f32_x4(sums + first);
#pragma GCC unroll 4
        for (int64_t i = 0; i < tile_columns / 4; ++i) {
            vectors.val[i] = change(vectors.val[i], first + 4 * i);
        }
        vst1q_f32_x4(sums + first, vectors);
    }
}

}  // namespace assay::neon
