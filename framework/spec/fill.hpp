#pragma once

#include <map>

#include "assay/framework/numeric/generators.hpp"
#include "assay/framework/spec/call.hpp"
#include "assay/framework/spec/profile.hpp"

namespace assay {

/// One way to choose all the inputs of a call.
struct Fill {
    /// Appears in failures, and seeds the data.
    std::string name;
    /// For each input that `by_role` does not name.
    Generator others;
    std::map<std::string, Generator, std::less<>> by_role;
    /// The elements are drawn independently from smooth distributions, so rounding errors have no pattern and
    /// their statistics can be judged.
    bool is_smooth = false;

    /// Internal. The inputs of `call`, in its order. `random` belongs to the case; each draw gives other
    /// data, except for constant inputs.
    std::vector<Tensor> draw(const Call& call, const Random& random, uint64_t number) const;
};

namespace generate {

/// Where arithmetic breaks: signed zeros, ones, the ends of the type's range, a quantized type's zero point,
/// and subnormals, infinities and NaN as far as the profile promises them.
Generator edges(const Profile& profile);
/// Floats over the whole finite range, with subnormals where the profile keeps them.
Generator whole_range(const Profile& profile);

}  // namespace generate
}  // namespace assay
