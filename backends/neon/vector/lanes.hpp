// Names for the vector types, and the means to touch no memory beyond a tensor's elements.
#pragma once

#include <arm_neon.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace assay::neon {

using F32 = float32x4_t;
using S32 = int32x4_t;
using Bytes = uint8x16_t;

inline F32 splat(float value) {
    return vdupq_n_f32(value);
}

/// a x b + c, rounded once.
inline F32 fused(F32 a, F32 b, F32 c) {
    return vfmaq_f32(c, a, b);
}

inline Bytes load_bytes(const void* from) {
    return vld1q_u8(static_cast<const uint8_t*>(from));
}

inline void store_bytes(void* to, Bytes bytes) {
    vst1q_u8(static_cast<uint8_t*>(to), bytes);
}

constexpr int64_t divide_up(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

constexpr int64_t round_up(int64_t count, int64_t size) {
    return divide_up(count, size) * size;
}

/// How many of `count` elements can move as vectors of `lanes`, with no Staging.
constexpr int64_t in_whole_vectors(int64_t stride, int64_t count, int64_t lanes) {
    return stride == 1 ? count - count % lanes : 0;
}

/// Room for one vector, which stands in for memory that is strided or ends within the vector.
/// `count` is how many elements remain, and may be more than `Lanes`.
template <class T, int Lanes>
class Staging {
public:
    /// Where to load the next vector from. Lanes past `count` hold `fill`.
    const T* source(const T* data, int64_t stride, int64_t count, T fill = {}) {
        return is_whole(stride, count) ? data : gather(data, stride, count, fill);
    }

    /// Calls `store` with an address that has room for a whole vector.
    template <class Store>
    void write(T* data, int64_t stride, int64_t count, const Store& store) {
        if (is_whole(stride, count)) {
            store(data);
            return;
        }
        store(lanes_.data());
        for (int64_t lane = 0; lane < std::min<int64_t>(count, Lanes); ++lane) {
            data[lane * stride] = lanes_[lane];
        }
    }

private:
    static bool is_whole(int64_t stride, int64_t count) { return stride == 1 && count >= Lanes; }

    [[gnu::noinline]] const T* gather(const T* data, int64_t stride, int64_t count, T fill) {
        lanes_.fill(fill);
        for (int64_t lane = 0; lane < std::min<int64_t>(count, Lanes); ++lane) {
            lanes_[lane] = data[lane * stride];
        }
        return lanes_.data();
    }

    std::array<T, Lanes> lanes_;
};

}  // namespace assay::neon
