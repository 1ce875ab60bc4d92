#include "assay/tools/audit/families/sums.hpp"

namespace assay::audit {
namespace {

/// The sums of one row, all columns side by side.
class RowSums {
public:
    RowSums(const Products& products, int64_t row, const Summation& summation)
        : products_(products), left_(&products.left[row * products.depth]), how_(summation) {}

    Values all() const {
        const int64_t depth = products_.depth;
        switch (how_.order) {
            case Order::serial: return chain(products_.bias, 0, 1, depth);
            case Order::reversed: return add(chain(zeros(), depth - 1, -1, depth), products_.bias);
            case Order::pairwise: return add(tree(0, depth, depth), products_.bias);
            case Order::lanes: break;
        }
        return add(tree(0, std::min(how_.lanes, depth), how_.lanes), products_.bias);
    }

private:
    Values zeros() const { return Values(products_.columns); }

    Values add(Values sums, const Values& more) const {
        const Rounding round = how_.accumulator;
        std::ranges::transform(sums, more, sums.begin(),
                               [round](double x, double y) { return round(x + y); });
        return sums;
    }

    /// Adds `count` products, `step` apart, one after the other.
    Values chain(Values sums, int64_t first, int64_t step, int64_t count) const {
        const Rounding round = how_.accumulator;
        const bool fuses = how_.fuses;
        for (int64_t k = first; count-- > 0; k += step) {
            const double left = left_[k];
            const double* right = &products_.right[k * products_.columns];
            for (double& sum : sums) {
                const double product = left * *right++;
                sum = round(sum + (fuses ? product : round(product)));
            }
        }
        return sums;
    }

    /// Over the chains that begin in [first, last).
    Values tree(int64_t first, int64_t last, int64_t step) const {
        if (last - first == 1) {
            return chain(zeros(), first, step, (products_.depth - first + step - 1) / step);
        }
        const int64_t middle = (first + last) / 2;
        return add(tree(first, middle, step), tree(middle, last, step));
    }

    const Products& products_;
    const double* left_;
    const Summation& how_;
};

/// To nearest, with ties going up.
int64_t shift_right(int64_t value, int bits) {
    return bits > 62 ? 0 : bits == 0 ? value : ((value >> (bits - 1)) + 1) >> 1;
}

}  // namespace

Values Products::operand(const Tensor& tensor, const Machine& machine) {
    return is_float(tensor.type()) ? machine.load(tensor) : centred(tensor);
}

Values transposed(const Values& matrix, int64_t columns) {
    const int64_t rows = std::ssize(matrix) / columns;
    Values result(matrix.size());
    for (int64_t column = 0; column < columns; ++column) {
        for (int64_t row = 0; row < rows; ++row) {
            result[column * rows + row] = matrix[row * columns + column];
        }
    }
    return result;
}

Values sum_products(Products products, const Summation& summation) {
    if (summation.factor.bits < Rounding().bits) {
        std::ranges::transform(products.left, products.left.begin(), summation.factor);
        std::ranges::transform(products.right, products.right.begin(), summation.factor);
    }
    Values sums;
    for (int64_t row = 0; row < products.rows; ++row) {
        const Values more = RowSums(products, row, summation).all();
        sums.insert(sums.end(), more.begin(), more.end());
    }
    return sums;
}

double requantize(double sum, double multiplier, Requantization way, const Machine& machine) {
    if (way == Requantization::by_float) {
        return machine.to_integer(machine.mul(machine.step(sum), machine.step(multiplier)));
    }
    int exponent = 0;
    const int64_t fixed = std::llround(std::frexp(multiplier, &exponent) * 0x1p31);
    // A multiplier above 1 shifts the sum left first, with saturation.
    const auto scaled =
        static_cast<int64_t>(std::clamp(std::ldexp(sum, std::max(exponent, 0)), -0x1p31, 0x1p31 - 1));
    const int shift = std::max(-exponent, 0);
    if (way == Requantization::single_rounding) {
        return static_cast<double>(shift_right(scaled * fixed, 31 + shift));
    }
    const int64_t high = shift_right(scaled * fixed, 31);
    return static_cast<double>(high < 0 ? -shift_right(-high, shift) : shift_right(high, shift));
}

}  // namespace assay::audit
