// The elements of tensor files, which have more types than operators do.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>

namespace assay::formats {

/// Holds any element exactly, 64-bit integers too.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

struct ElementType {
    enum class Kind { boolean, signed_integer, unsigned_integer, floating };

    Kind kind = Kind::boolean;
    /// In bytes.
    size_t size = 1;
    bool big_endian = false;

    /// NumPy's: "float32".
    std::string name() const;
    /// Fills `values` from as many stored elements.
    void decode(const uint8_t* bytes, std::span<Exact> values) const;
    /// The gap between this type's values around `value`: 1, unless it is a float type.
    double ulp(double value) const;
    /// With as many digits as tell this type's values apart.
    std::string text(Exact value) const;

    bool operator==(const ElementType&) const = default;
};

}  // namespace assay::formats
