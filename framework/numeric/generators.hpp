// Ways to fill a tensor. None calls libm, so the bits are the same on every machine.
#pragma once

#include <array>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/numeric/random.hpp"
#include "assay/framework/numeric/tensor.hpp"

namespace assay {

using Generator = std::function<void(Tensor&, const Random&)>;

namespace generate {

/// From a function (index, random) that gives each element's stored value.
template <class Element>
Generator each(Element element) {
    return [element](Tensor& tensor, const Random& random) {
        std::array<double, 512> block{};
        for (int64_t first = 0; first < tensor.count(); first += std::ssize(block)) {
            throw_if_interrupted();
            const int64_t count = std::min(std::ssize(block), tensor.count() - first);
            for (int64_t i = 0; i < count; ++i) {
                block[i] = static_cast<double>(element(first + i, random));
            }
            tensor.set_stored(first, std::span<const double>(block.data(), count));
        }
    };
}

/// Stored values in [low, high].
Generator uniform(double low, double high);
/// Floats in [-limit, limit]; any other type over its whole range.
Generator spread(double limit);
/// Floats of either sign whose exponents are uniform in [lowest, highest].
Generator magnitudes(int lowest, int highest);
/// Each element is one of these stored values.
Generator one_of(std::vector<double> values);
/// Every bit pattern of a type of 8 or 16 bits, in turn from a random start. Random bits for a wider type.
Generator bit_patterns();
/// A copy of given data, which must have the tensor's size in bytes.
Generator supplied(Tensor data);

/// Takes each element from `rare` with probability `share`, otherwise from `common`.
Generator sprinkle(Generator common, Generator rare, double share);
/// Applies `change` to each stored value.
Generator mapped(Generator source, std::function<double(double)> change);

}  // namespace generate
}  // namespace assay
