// A model of a matrix product, with a knob for each way in which real kernels differ.
#pragma once

#include <array>

#include "assay/tools/audit/engine/machine.hpp"

namespace assay::audit {

/// left x right + bias. Quantized factors are stored values less their zero points.
struct Products {
    int64_t rows = 0;
    int64_t depth = 0;
    int64_t columns = 0;
    /// [rows, depth] and [depth, columns].
    Values left;
    Values right;
    /// One for each column; zeros if the operator has none.
    Values bias;
    /// Of the tensors that the factors came from, and that the result goes to. The right one may have a scale
    /// for each column.
    TensorDesc left_desc;
    TensorDesc right_desc;
    TensorDesc output_desc;

    /// Reads a tensor as a factor or a bias.
    static Values operand(const Tensor& tensor, const Machine& machine);
};

/// `matrix` is [rows, columns].
Values transposed(const Values& matrix, int64_t columns);

enum class Order {
    serial,    ///< From the bias upwards.
    reversed,  ///< Downwards, and the bias last.
    pairwise,  ///< As a binary tree.
    lanes,     ///< In interleaved partial sums, which are then added as a tree.
};

struct Summation {
    Order order = Order::serial;
    int64_t lanes = 1;
    Rounding accumulator;
    Rounding factor;
    bool fuses = true;
};

/// [rows, columns]
Values sum_products(Products products, const Summation& summation);

enum class Requantization {
    by_float,         ///< One multiplication in the machine's steps.
    single_rounding,  ///< A 31-bit multiplier and one rounding shift.
    double_rounding,  ///< gemmlowp's rounded high half of the product, and then a rounding shift.
};

/// With the names of their implementations.
inline constexpr std::array requantizations{std::pair{"float-requantization", Requantization::by_float},
                                            std::pair{"single-rounding", Requantization::single_rounding},
                                            std::pair{"double-rounding", Requantization::double_rounding}};

/// An integer times a positive multiplier, as a whole number.
double requantize(double sum, double multiplier, Requantization way, const Machine& machine);

}  // namespace assay::audit
