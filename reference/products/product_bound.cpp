#include "assay/reference/products/product_bound.hpp"

#include "assay/framework/core/interrupt.hpp"

namespace assay::reference {
namespace {

/// One sum, with its bias added.
struct Sum {
    const LineFacts& left;
    const LineFacts& right;
    float bias;
    double value;
    double magnitude;
    /// Without the bias.
    double products;
};

class FloatBound {
public:
    FloatBound(int64_t depth, DataType type, const Profile& profile)
        : terms_(static_cast<double>(depth + 1)),
          stored_(format_of(type)),
          accumulator_(profile, profile.accumulator(type)),
          flushes_inputs_(profile.flushes(type)),
          factor_bits_(profile.factor_bits(type)),
          relative_(relative_error()),
          noise_per_magnitude_(noise_per_magnitude()) {}

    // With S the sum of the magnitudes of the n terms, each term is rounded once as a product and in at most
    // n - 1 additions. To nearest, that is at most n u S in any order (Jeannerod and Rump, 2013); in any
    // other direction, n u S / (1 - n u). Each of the 2n steps may also underflow.
    Bounded bound(const Sum& sum) const {
        const Profile& profile = accumulator_.profile();
        const double flushed = flushed_error(sum);
        if (has_factor_that_overflows(sum)) {
            return Bounded::anything(sum.value);
        }
        if (!std::isfinite(sum.magnitude)) {
            // Infinities and NaN give the same in any order, unless the finite terms overflow or vanish.
            const double finite_terms = terms_ * sum.left.largest * sum.right.largest +
                                        (std::isfinite(sum.bias) ? std::abs(sum.bias) : 0);
            const bool may_vanish = (flushes_inputs_ || factor_bits_ < stored_.bits) &&
                                    sum.left.subnormal_mass + sum.right.subnormal_mass > 0;
            const bool is_certain =
                profile.keeps_non_finite && !may_vanish && 2 * finite_terms < accumulator_.format().max;
            return is_certain ? sum.value : Bounded::anything(sum.value);
        }
        if (flushed == 0 && is_exact(sum)) {
            return sum.value;
        }
        if (flushed == 0 && has_one_exact_product(sum)) {
            return accumulator_.add(sum.products, sum.bias);
        }
        if (flushed == 0 && is_two_exact_products(sum)) {
            return accumulator_.round(sum.value);
        }
        const double error = relative_ * sum.magnitude + flushed + underflows() * (1 + relative_);
        const bool may_overflow = !(sum.magnitude + error <= accumulator_.format().max);
        return may_overflow ? Bounded::anything(sum.value) : Bounded(sum.value).widened(error);
    }

    // `products` has no bias. Alpha may be applied to the sum, to any part of it or to either factor, and the
    // addend may come first or last. So each term takes three more roundings, in `steps`: of its constant, of
    // the product with it, and of the last addition. A scaled factor may underflow as well.
    Bounded bound_scaled(const Sum& products, double alpha, double beta, double addend,
                         const Arithmetic& steps) const {
        const double value = alpha * products.value + beta * addend;
        const double u = steps.roundoff();
        const auto error_of = [&](double constant, double magnitude, double flushed) {
            const Bounded held = steps.round(constant);
            const double off = std::max(held.high - constant, constant - held.low);
            const double largest = (std::abs(constant) + off) * (1 + u) * (1 + u);
            return (largest * (1 + relative_) - std::abs(constant)) * magnitude + largest * flushed;
        };
        const double largest_factor = std::max(products.left.largest, products.right.largest);
        const double flushed_addend = flushes_inputs_ && stored_.is_subnormal(addend) ? std::abs(addend) : 0;
        const double error =
            error_of(alpha, products.magnitude, flushed_error(products) + underflows()) +
            error_of(beta, std::abs(addend), flushed_addend) +
            (underflows() + steps.underflow() * terms_ * (largest_factor + 2)) * (1 + relative_);
        const double reach =
            std::max(std::abs(alpha), 1.0) * (1 + relative_) *
                std::max(products.magnitude, largest_factor * std::min(std::abs(alpha), 1.0)) +
            std::abs(beta * addend) + error;
        const bool is_finite = std::isfinite(value) && !has_factor_that_overflows(products) &&
                               reach <= std::min(steps.format().max, accumulator_.format().max);
        return is_finite ? Bounded(value).widened(error) : Bounded::anything(value);
    }

    // Each addition is off by at most u S, and all products together by as much again. If these errors are
    // independent and centred, Azuma's inequality makes their sum sub-Gaussian with a deviation of sqrt(n) u
    // S. They stop being centred when the sum grows so large that whole terms are lost in it.
    double noise(const Sum& sum) const {
        const double deviation = noise_per_magnitude_ * sum.magnitude;
        return flushed_error(sum) == 0 && deviation > 16 * terms_ * accumulator_.underflow() ? deviation : 0;
    }

private:
    double noise_per_magnitude() const {
        const bool is_centred = accumulator_.profile().rounds_to_nearest && factor_bits_ == stored_.bits &&
                                terms_ * accumulator_.roundoff() <= 1.0 / 16;
        return is_centred ? std::sqrt(terms_) * accumulator_.roundoff() : 0;
    }

    double relative_error() const {
        const double first_order = terms_ * accumulator_.roundoff();
        const double rounding = accumulator_.profile().rounds_to_nearest
                                    ? first_order
                                    : first_order / std::max(1 - first_order, 0.0);
        const double cut = factor_bits_ < stored_.bits ? error_of_cut_factors(factor_bits_) : 0;
        // The last part is this reference's own rounding, in double.
        return (1 + rounding) * (1 + cut) - 1 + terms_ * 0x1p-52;
    }

    double underflows() const { return 2 * terms_ * accumulator_.underflow(); }

    // Rounded to fewer bits, a value in the type's last binade may become an infinity.
    bool has_factor_that_overflows(const Sum& sum) const {
        return factor_bits_ < stored_.bits &&
               std::max(sum.left.largest, sum.right.largest) * (1 + power_of_two(-factor_bits_)) >
                   stored_.max;
    }

    // A subnormal factor may also lose all its bits in being cut.
    double flushed_error(const Sum& sum) const {
        if (!flushes_inputs_ && factor_bits_ == stored_.bits) {
            return 0;
        }
        return sum.left.subnormal_mass * sum.right.largest + sum.right.subnormal_mass * sum.left.largest +
               (stored_.is_subnormal(sum.bias) ? std::abs(sum.bias) : 0);
    }

    bool are_factors_whole(const Sum& sum) const {
        const auto is_kept_whole = [&](const LineFacts& line) {
            return factor_bits_ == stored_.bits || line.are_powers_of_two ||
                   line.largest <= line.granule * power_of_two(factor_bits_);
        };
        return is_kept_whole(sum.left) && is_kept_whole(sum.right);
    }

    // Adding zeros is exact, so in any order the one rounding is that of adding the bias.
    bool has_one_exact_product(const Sum& sum) const {
        const FloatFormat& format = accumulator_.format();
        const double size = std::abs(sum.products);
        return std::min(sum.left.nonzeros, sum.right.nonzeros) <= 1 && are_factors_whole(sum) &&
               sum.magnitude <= format.max && size >= format.min_normal && format.nearest(size) == size;
    }

    // The same without a bias. The last condition says that this reference has the exact sum in its double.
    bool is_two_exact_products(const Sum& sum) const {
        const auto only_shifts = [](const LineFacts& line) {
            return line.nonzeros <= 2 && line.are_powers_of_two;
        };
        const FloatFormat& format = accumulator_.format();
        const double common = sum.left.granule * sum.right.granule;
        return sum.bias == 0 && (only_shifts(sum.left) || only_shifts(sum.right)) && are_factors_whole(sum) &&
               common >= format.min_normal && sum.magnitude <= std::min(format.max, common * 0x1p53);
    }

    // If every term is a multiple of g and S <= 2^p g, every partial sum is a multiple of g that p bits hold.
    bool is_exact(const Sum& sum) const {
        const FloatFormat& format = accumulator_.format();
        const auto is_exact_in_multiples_of = [&](double common) {
            return sum.magnitude <= std::min(common * power_of_two(format.bits), format.max) &&
                   common >= accumulator_.underflow();
        };
        return is_exact_in_multiples_of(sum.left.granule * sum.right.granule) &&
               is_exact_in_multiples_of(granule(sum.bias)) && are_factors_whole(sum);
    }

    double terms_;
    FloatFormat stored_;
    Arithmetic accumulator_;
    bool flushes_inputs_;
    int factor_bits_;
    double relative_;
    double noise_per_magnitude_;
};

/// `biases` repeats: it has one value for each right line, or for each sum.
Expected bound_floats(const ProductSums& sums, DataType type, const std::vector<double>& biases,
                      const Profile& profile) {
    const FloatBound model(sums.depth, type, profile);
    Expected expected{zeroed<Bounded>(sums.sums.size()), zeroed<double>(sums.sums.size())};
    size_t index = 0;
    for (const LineFacts& left : sums.left) {
        for (size_t column = 0; column < sums.right.size(); ++column, ++index) {
            throw_if_interrupted();
            const double bias = biases[biases.size() == sums.right.size() ? column : index];
            const Sum sum{left,
                          sums.right[column],
                          static_cast<float>(bias),
                          sums.sums[index] + bias,
                          sums.magnitudes[index] + std::abs(bias),
                          sums.sums[index]};
            expected.elements[index] = model.bound(sum);
            expected.noise[index] = model.noise(sum);
        }
    }
    return expected;
}

}  // namespace

double error_of_cut_factors(int bits) {
    return power_of_two(2 - bits) * (1 + power_of_two(-bits));
}

Expected bound_products(const ProductSums& sums, const TensorDesc& left, const TensorDesc& right,
                        const Tensor* bias, const Profile& profile, int64_t first_line) {
    std::vector<double> biases(sums.right.size());
    if (bias != nullptr) {
        bias->get_stored(first_line, biases);
    }
    if (is_float(left.type)) {
        return bound_floats(sums, left.type, biases, profile);
    }
    // The integer sum is exact. Scaling it in F32 takes at most five roundings: converting it, adding the
    // bias, two in the multiplier, and the product.
    const Arithmetic arithmetic(profile, f32);
    const std::vector<float>& scales = right.quantization.scales;
    return Evaluation::each(std::ssize(sums.sums), [&](size_t index) {
        const size_t column = index % biases.size();
        const double scale = left.scale_at(0) * scales[(first_line + column) % scales.size()];
        const double magnitude = (std::abs(sums.sums[index]) + std::abs(biases[column])) * scale;
        return arithmetic.round((sums.sums[index] + biases[column]) * scale, 5, magnitude);
    });
}

Expected bound_scaled_products(const ProductSums& sums, double alpha, double beta,
                               const std::vector<double>& addends, const Evaluation& given) {
    const DataType type = given.call.operands.front().type;
    if (alpha == 1 && beta == 1) {
        return bound_floats(sums, type, addends, given.profile);
    }
    const FloatBound model(sums.depth, type, given.profile);
    const size_t columns = sums.right.size();
    return Evaluation::each(std::ssize(addends), [&](size_t index) {
        const Sum products{sums.left[index / columns], sums.right[index % columns], 0, sums.sums[index],
                           sums.magnitudes[index]};
        return model.bound_scaled(products, alpha, beta, addends[index], given.arithmetic);
    });
}

}  // namespace assay::reference
