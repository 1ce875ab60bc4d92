// The inputs of a sampled sweep.
#pragma once

#include "assay/tools/qualify/suites/math/tally.hpp"

namespace assay::driver::math {

inline constexpr uint64_t quick_floats = 1 << 15;
/// All of them, after the edges.
inline constexpr uint64_t quick_halves = (1 << 16) + 6144;
inline constexpr uint64_t standard_inputs = 1 << 21;

/// Special values and edges come first, and then seeded ones. Neighbours become the lanes of a vector: in
/// some stretches all are ordinary, and in others they have any magnitudes. The first argument of a half
/// function instead runs through all 65,536 values again and again, out of order.
class Inputs {
public:
    Inputs(const Rules& rules, const Random& random);

    Input operator[](uint64_t position) const;

private:
    Input seeded(uint64_t position) const;
    uint32_t drawn(const Random& random, const Span& dense, bool is_ordinary) const;
    /// Makes the last argument one that is hard beside the others.
    void relate(const Random& random, Input& input) const;
    /// No signalling NaN, which a device need not support.
    uint32_t quiet(uint32_t bits) const;

    const Rules& rules_;
    Random random_;
    std::vector<Input> edges_;
};

}  // namespace assay::driver::math
