// The arithmetic of an imagined device. It shares no code with the references and their bounds.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "assay/framework/numeric/random.hpp"
#include "assay/framework/numeric/tensor.hpp"
#include "assay/framework/spec/call.hpp"
#include "assay/framework/spec/profile.hpp"

namespace assay::audit {

/// The elements of a dense tensor.
using Values = std::vector<double>;

enum class Direction { nearest, to_zero, up, down };

/// Rounds to a binary float format. The default is so wide that nothing here can tell it from exact.
struct Rounding {
    /// Significant bits, with the hidden one.
    int bits = 50;
    double min_normal = 0x1p-500;
    double max = 0x1p500;
    Direction direction = Direction::nearest;
    bool flushes = false;

    /// That of a float type, and F32 for any other.
    static Rounding of(DataType type, Direction direction = Direction::nearest, bool flushes = false);
    /// With the range of F32: 11 bits are TF32, and 8 are bfloat16.
    static Rounding to_bits(int bits, Direction direction = Direction::nearest);

    double operator()(double x) const {
        const double size = std::abs(x);
        // A double that is this large has its last bit where the format has its own.
        const uint64_t exponent = std::bit_cast<uint64_t>(std::clamp(size, min_normal, max)) >> 52;
        const auto shifter = std::bit_cast<double>((exponent + 53 - bits) << 52);
        double rounded = (size + shifter) - shifter;
        double beyond_range = INFINITY;
        if (direction != Direction::nearest) {
            const bool outwards = direction == (x > 0 ? Direction::up : Direction::down);
            const int steps = (outwards && rounded < size) - (!outwards && rounded > size);
            rounded += steps * shifter * 0x1p-52;
            beyond_range = outwards || std::isinf(x) ? beyond_range : max;
        }
        if (rounded > max) {
            rounded = beyond_range;
        } else if (flushes && rounded < min_normal) {
            rounded = 0;
        }
        return std::copysign(rounded, x);
    }
};

/// One choice among all that a profile leaves open. The default rounds only when it stores a result.
struct Machine {
    /// For each step of a formula, for each step of a sum of products, and for each factor in such a sum.
    Rounding step;
    Rounding accumulator;
    Rounding factor;
    /// For what is loaded and stored. A narrow type that is not listed rounds to nearest.
    Rounding single = Rounding::of(f32);
    std::map<DataType, Rounding> narrow;
    bool fuses = false;
    bool uses_reciprocals = false;
    /// In rounding to a quantized type. Otherwise they go to even.
    bool ties_away = false;
    /// The freedoms that it takes: "fused, flushed".
    std::string text;

    static Machine draw(const Profile& profile, const Call& call, const Random& random);

    double add(double x, double y) const { return step(x + y); }
    double sub(double x, double y) const { return step(x - y); }
    double mul(double x, double y) const { return step(x * y); }
    /// x y + z
    double mad(double x, double y, double z) const { return step((fuses ? x * y : mul(x, y)) + z); }
    double div(double x, double y) const { return uses_reciprocals ? mul(x, step(1 / y)) : step(x / y); }
    double to_integer(double x) const { return ties_away ? std::round(x) : std::nearbyint(x); }

    Rounding stored(DataType type) const;
    /// Real values: dequantized in one step, or flushed.
    Values load(const Tensor& tensor) const;
    Tensor store(const TensorDesc& desc, Values reals) const;
};

/// The stored values less the zero point.
Values centred(const Tensor& tensor);

}  // namespace assay::audit
