// Data for judging, and products that no code of the references has computed.
#pragma once

#include "assay/framework/assay.hpp"

namespace assay::test {

inline Tensor random_tensor(const TensorDesc& desc, uint64_t seed, double low = -2, double high = 2) {
    Tensor tensor(desc);
    for (int64_t index = 0; index < tensor.count(); ++index) {
        tensor.set_real(index, Random(seed).uniform(index, low, high));
    }
    return tensor;
}

inline Tensor holding(const TensorDesc& desc, const std::vector<double>& stored) {
    Tensor tensor(desc);
    tensor.set_stored(0, stored);
    return tensor;
}

/// [16, K] x [K, 16]
struct Product {
    Tensor left;
    Tensor right;

    Product(DataType type, int64_t depth, double low = -2)
        : left(random_tensor({type, {16, depth}}, 1, low)),
          right(random_tensor({type, {depth, 16}}, 2, low)) {}

    Tensor zeros() const { return Tensor({left.type(), {16, 16}}); }

    /// Sums the terms from `first` on, and rounds each step to `accumulator`.
    Tensor result(int64_t first = 0, DataType accumulator = f32) const {
        const int64_t depth = right.shape()[0];
        Tensor output = zeros();
        Tensor sum({accumulator, {1}});
        for (int64_t index = 0; index < output.count(); ++index) {
            sum.set_real(0, 0);
            for (int64_t k = first; k < depth; ++k) {
                sum.set_real(
                    0, sum.real(0) + left.real(index / 16 * depth + k) * right.real(k * 16 + index % 16));
            }
            output.set_real(index, sum.real(0));
        }
        return output;
    }

    Ruling judged(const Tensor& output, std::string_view profile = "ieee") const {
        return judge("MatMul", {{"input1", left}, {"input2", right}}, {{"output", output}}, {},
                     Profile::parse(profile));
    }
};

}  // namespace assay::test
