// Broadcasting as in NumPy.
#pragma once

#include "assay/framework/spec/evaluation.hpp"

namespace assay::reference {

/// The shape of all the inputs together. Throws Refusal if they do not broadcast, or if an output overwrites
/// an input of another shape.
Shape broadcast_shape(const Call& call);

/// For each element of the shape `to`, the index of the element of `from` that is broadcast to it.
std::vector<int64_t> broadcast_indices(const Shape& from, const Shape& to);

/// The output of an operator on `input1` and `input2`, each element from element(index1, index2).
template <class Element>
Expected each_pair(const Evaluation& given, const Element& element) {
    const Shape shape = broadcast_shape(given.call);
    const std::vector<int64_t> first = broadcast_indices(given["input1"].shape(), shape);
    const std::vector<int64_t> second = broadcast_indices(given["input2"].shape(), shape);
    return Evaluation::each(std::ssize(first), [&](int64_t i) { return element(first[i], second[i]); });
}

/// The same from formula(x, y) of the two elements' real values.
template <class Formula>
Expected each_real_pair(const Evaluation& given, const Formula& formula) {
    const Tensor& input1 = given["input1"];
    const Tensor& input2 = given["input2"];
    return each_pair(given, [&](int64_t first, int64_t second) {
        return formula(given.arithmetic.load(input1, first), given.arithmetic.load(input2, second));
    });
}

}  // namespace assay::reference
