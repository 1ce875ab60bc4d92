#include "assay/backends/neon/product/packer.hpp"

#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon {
namespace {

// A format has the `Stored` type, the sizes of a packed element and of a unit, a `convert` that yields one
// packed vector, and the stored value `neutral` that it converts to zero.

template <class Bits>
struct Unchanged {
    using Stored = Bits;
    static constexpr int element_bytes = sizeof(Bits);
    static constexpr int unit_bytes = sizeof(Bits);
    static constexpr Stored neutral = 0;

    static Bytes convert(const Stored* from) { return load_bytes(from); }
};

struct HalfToFloat {
    using Stored = uint16_t;
    static constexpr int element_bytes = 4;
    static constexpr int unit_bytes = 4;
    static constexpr Stored neutral = 0;

    static Bytes convert(const Stored* from) {
        return vreinterpretq_u8_f32(vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from))));
    }
};

struct BfloatToFloat {
    using Stored = uint16_t;
    static constexpr int element_bytes = 4;
    static constexpr int unit_bytes = 4;
    static constexpr Stored neutral = 0;

    static Bytes convert(const Stored* from) { return vreinterpretq_u8_u32(vshll_n_u16(vld1_u16(from), 16)); }
};

/// Flipping its top bit makes an unsigned byte a signed one that is 128 less.
struct ByteToSigned {
    using Stored = uint8_t;
    static constexpr int element_bytes = 1;
    static constexpr int unit_bytes = 4;
    Stored neutral;

    Bytes convert(const Stored* from) const { return vld1q_u8(from) ^ neutral; }
};

/// Also subtracts the zero point.
struct ByteToShort {
    using Stored = uint8_t;
    static constexpr int element_bytes = 2;
    static constexpr int unit_bytes = 2;
    Stored neutral;
    Stored flip;

    Bytes convert(const Stored* from) const {
        const int8x8_t values = vreinterpret_s8_u8(vld1_u8(from) ^ flip);
        return vreinterpretq_u8_s16(vsubl_s8(values, vreinterpret_s8_u8(vdup_n_u8(neutral) ^ flip)));
    }
};

template <int Size>
uint8x16x2_t zip(Bytes a, Bytes b) {
    if constexpr (Size == 1) {
        return vzipq_u8(a, b);
    } else if constexpr (Size == 2) {
        const uint16x8x2_t pair = vzipq_u16(vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b));
        return {{vreinterpretq_u8_u16(pair.val[0]), vreinterpretq_u8_u16(pair.val[1])}};
    } else {
        const uint32x4x2_t pair = vzipq_u32(vreinterpretq_u32_u8(a), vreinterpretq_u32_u8(b));
        return {{vreinterpretq_u8_u32(pair.val[0]), vreinterpretq_u8_u32(pair.val[1])}};
    }
}

/// Reorders items of `Size` bytes: the first of every vector, then the second of every vector, and so on.
template <int Size, size_t Count>
[[gnu::always_inline]] inline void interleave(std::array<Bytes, Count>& vectors) {
#pragma GCC unroll 3
    for (size_t joined = 1; joined < Count; joined *= 2) {
        const std::array<Bytes, Count> before = vectors;
#pragma GCC unroll 4
        for (size_t i = 0; i != Count / 2; ++i) {
            const uint8x16x2_t pair = zip<Size>(before[i], before[i + Count / 2]);
            vectors[2 * i] = pair.val[0];
            vectors[2 * i + 1] = pair.val[1];
        }
    }
}

template <class Format>
class FormatPacker final : public Packer {
public:
    explicit FormatPacker(Format format = {}, int32_t zero_point = 0)
        : format_(format), zero_point_(zero_point) {}

    int64_t element_bytes() const override { return Format::element_bytes; }
    int32_t zero_point() const override { return zero_point_; }

    void pack_run(const void* elements, int64_t stride, int64_t count, std::byte* to) const override {
        Loader load{format_, static_cast<const Stored*>(elements), stride};
        const int64_t direct = in_whole_vectors(stride, count, per_vector);
#pragma GCC unroll 4
        for (int64_t i = 0; i < direct; i += per_vector) {
            store_bytes(to + i * Format::element_bytes, load.format.convert(load.data + i));
        }
        for (int64_t i = direct; i < count; i += per_vector) {
            store_bytes(to + i * Format::element_bytes, load(i * stride, count - i));
        }
    }

    void pack_panel(const Matrix& matrix, int64_t first, int64_t columns, int64_t depth,
                    std::byte* to) const override {
        const Stored* data = static_cast<const Stored*>(matrix.data) + first * matrix.column_stride;
        if (matrix.depth_stride < matrix.column_stride) {
            pack_down_columns({format_, data, matrix.depth_stride}, matrix.column_stride, columns, depth, to);
        } else {
            pack_across_columns({format_, data, matrix.column_stride}, matrix.depth_stride, columns, depth,
                                to);
        }
    }

private:
    using Stored = typename Format::Stored;
    static constexpr int64_t per_vector = sizeof(Bytes) / Format::element_bytes;

    struct Loader {
        Format format;
        const Stored* data;
        int64_t stride;

        /// One packed vector, of the `count` elements that remain at `offset`. There may be none.
        Bytes operator()(int64_t offset, int64_t count) const {
            Staging<Stored, per_vector> staging;
            return count <= 0 ? vdupq_n_u8(0)
                              : format.convert(staging.source(data + offset, stride, count, format.neutral));
        }
    };

    /// Loads one step of several columns, and transposes that square of units.
    static void pack_down_columns(Loader load, int64_t column_stride, int64_t columns, int64_t depth,
                                  std::byte* to) {
        constexpr int64_t units = sizeof(Bytes) / Format::unit_bytes;
        for (int64_t k = 0; k < depth; k += per_vector, to += panel_bytes_per_step) {
            for (int64_t first = 0; first < tile_columns; first += units) {
                std::array<Bytes, units> square;
#pragma GCC unroll 8
                for (int64_t i = 0; i < units; ++i) {
                    square[i] = load((first + i) * column_stride + k * load.stride,
                                     first + i < columns ? depth - k : 0);
                }
                interleave<Format::unit_bytes>(square);
#pragma GCC unroll 8
                for (int64_t i = 0; i < units; ++i) {
                    store_bytes(to + (i * tile_columns + first) * Format::unit_bytes, square[i]);
                }
            }
        }
    }

    /// Loads the rows that make up one unit of each column, and weaves them together.
    static void pack_across_columns(Loader load, int64_t depth_stride, int64_t columns, int64_t depth,
                                    std::byte* to) {
        constexpr int64_t per_unit = Format::unit_bytes / Format::element_bytes;
        for (int64_t k = 0; k < round_up(depth, per_vector); k += per_unit) {
#pragma GCC unroll 4
            for (int64_t first = 0; first < tile_columns; first += per_vector) {
                std::array<Bytes, per_unit> rows;
#pragma GCC unroll 4
                for (int64_t i = 0; i < per_unit; ++i) {
                    rows[i] = load((k + i) * depth_stride + first * load.stride,
                                   k + i < depth ? columns - first : 0);
                }
                interleave<Format::element_bytes>(rows);
#pragma GCC unroll 4
                for (const Bytes vector : rows) {
                    store_bytes(to, vector);
                    to += sizeof vector;
                }
            }
        }
    }

    Format format_;
    int32_t zero_point_;
};

}  // namespace

std::unique_ptr<Packer> Packer::create(const plugin::Tensor& tensor, Packed packed) {
    if (tensor.type() == ASSAY_F32) {
        return std::make_unique<FormatPacker<Unchanged<uint32_t>>>();
    }
    if (packed == Packed::f16) {
        return std::make_unique<FormatPacker<Unchanged<uint16_t>>>();
    }
    if (tensor.type() == ASSAY_F16) {
        return std::make_unique<FormatPacker<HalfToFloat>>();
    }
    if (tensor.type() == ASSAY_BF16) {
        return std::make_unique<FormatPacker<BfloatToFloat>>();
    }
    const uint8_t flip = tensor.type() == ASSAY_QASYMM8 ? 128 : 0;
    const int32_t zero_point = tensor.type() == ASSAY_QSYMM8_PER_CHANNEL ? 0 : tensor.zero_point();
    if (packed == Packed::s8) {
        return std::make_unique<FormatPacker<ByteToSigned>>(ByteToSigned{flip}, zero_point - flip);
    }
    return std::make_unique<FormatPacker<ByteToShort>>(ByteToShort{static_cast<uint8_t>(zero_point), flip});
}

}  // namespace assay::neon
