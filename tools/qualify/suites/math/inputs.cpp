#include "assay/tools/qualify/suites/math/inputs.hpp"

#include <numbers>

namespace assay::driver::math {
namespace {

constexpr uint64_t widest_vector = 16;
constexpr uint64_t all_halves = 1 << 16;
/// Found by an exhaustive sweep of llvmpipe. A quick sample meets one like it only with some seeds.
constexpr uint32_t rare_miss_of_exp = 0xbd392a74;

/// The most telling come first.
std::vector<double> edge_magnitudes(const FloatFormat& format) {
    using std::numbers::pi;
    const double whole = power_of_two(format.bits - 1);
    const double top = binade(format.max);
    std::vector<double> edges{
        0, 1, infinity, not_a_number, format.min_subnormal(), format.min_normal, format.max, 3};
    edges.insert(edges.end(), {format.min_normal - format.min_subnormal(), 0.5, 2, 1.5, 2.5, whole - 0.5,
                               whole + 1, 2 * whole, top / 2, top, pi / 4, pi / 2, pi, 2 * pi});
    // Where exponentials, and the functions that are made of them, overflow and underflow.
    for (const double end : {format.max, 2 * format.max, format.min_normal, format.min_subnormal() / 2}) {
        edges.insert(edges.end(), {std::log(end), std::log2(end), std::log10(end), std::sqrt(end)});
    }
    return edges;
}

std::vector<Input> edge_inputs(const Rules& rules) {
    const size_t arity = rules.function.arity();
    std::vector<uint32_t> values;
    for (const double magnitude : edge_magnitudes(rules.format())) {
        const bool has_neighbours = arity == 1 && magnitude != 0 && std::abs(magnitude) < rules.format().max;
        for (int step = has_neighbours ? -1 : 0; step <= (has_neighbours ? 1 : 0); ++step) {
            values.push_back(bits_of(rules.format().nearest(magnitude), rules.element) + step);
            values.push_back(bits_of(rules.format().nearest(-magnitude), rules.element) + step);
        }
    }
    const size_t count = arity == 3 ? 16 : values.size();
    std::vector<Input> inputs;
    for (size_t x = 0; x < count; ++x) {
        for (size_t y = 0; y < (arity > 1 ? count : 1); ++y) {
            for (size_t z = 0; z < (arity > 2 ? count : 1); ++z) {
                inputs.push_back({values[x], values[y], values[z]});
            }
        }
    }
    if (arity == 1 && is_wide_float(rules.element)) {
        inputs.push_back({rare_miss_of_exp});
    }
    return inputs;
}

}  // namespace

Inputs::Inputs(const Rules& rules, const Random& random)
    : rules_(rules), random_(random), edges_(edge_inputs(rules)) {}

Input Inputs::operator[](uint64_t position) const {
    return position < edges_.size() ? edges_[position] : seeded(position);
}

Input Inputs::seeded(uint64_t position) const {
    const Random random = random_.fork(position);
    const bool is_ordinary = position / widest_vector % 3 == 0;
    const size_t arity = rules_.function.arity();
    Input input{};
    for (size_t index = 0; index < arity; ++index) {
        input[index] = drawn(random.fork(index), index == 0 ? rules_.function.dense : Span(), is_ordinary);
    }
    if (is_narrow(rules_.element)) {
        // An odd factor permutes them.
        input[0] = static_cast<uint32_t>(position * 40503 % all_halves);
    }
    if (arity > 1) {
        if (random.integer(3, 0, 3) == 0) {
            relate(random.fork(4), input);
        }
        std::transform(input.begin(), input.end(), input.begin(), [&](uint32_t bits) { return quiet(bits); });
    }
    return input;
}

uint32_t Inputs::drawn(const Random& random, const Span& dense, bool is_ordinary) const {
    double value = random.uniform(0, dense.low, dense.high);
    switch (is_ordinary ? 0 : random.integer(1, 0, 9)) {
        case 0:
        case 1: break;
        case 2: value = std::rint(2 * value) / 2; break;
        case 3: value = 1 + random.sign(2) * std::exp2(random.uniform(2, -24, 0)); break;
        case 4: value = random.sign(2) * std::exp2(random.uniform(2, -26, 8)); break;
        default: return static_cast<uint32_t>(random.bits(2) >> (64 - 8 * size_of(rules_.element)));
    }
    return bits_of(rules_.format().nearest(value), rules_.element);
}

void Inputs::relate(const Random& random, Input& input) const {
    const FloatFormat& format = rules_.format();
    const Arguments at = arguments_of(rules_, input);
    const size_t last = rules_.function.arity() - 1;
    // A sum that cancels, or a power anywhere in the format's range.
    double value = last == 2 ? -at[0] * at[1] : random.sign(0) * at[0];
    if (last == 1 && random.sign(1) > 0) {
        value = random.uniform(2, std::log2(format.min_subnormal()) - 2, std::log2(format.max) + 2) /
                std::log2(std::abs(at[0]));
    }
    value += static_cast<double>(random.integer(3, -2, 2)) * format.ulp(value);
    input[last] = bits_of(format.nearest(value), rules_.element);
}

uint32_t Inputs::quiet(uint32_t bits) const {
    return std::isnan(value_of(bits, rules_.element)) ? bits | 1U << (rules_.format().bits - 2) : bits;
}

}  // namespace assay::driver::math
