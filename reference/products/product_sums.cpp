#include "assay/reference/products/product_sums.hpp"

#include <array>

#include "assay/framework/tensor/float_format.hpp"

namespace assay::reference {
namespace {

std::vector<LineFacts> facts_of(const Factor& factor, const FloatFormat& format) {
    std::vector<LineFacts> all(factor.lines, {.granule = infinity});
    for (int64_t line = 0; line < factor.lines; ++line) {
        LineFacts facts = all[line];
        for (const float value : std::span(factor.values).subspan(line * factor.depth, factor.depth)) {
            const double size = std::abs(value);
            if (size < infinity) {
                facts.largest = std::max(facts.largest, size);
                facts.granule = std::min(facts.granule, granule(value));
                facts.subnormal_mass += size < format.min_normal ? size : 0;
                facts.nonzeros += size > 0 ? 1 : 0;
                facts.are_powers_of_two &= size == binade(size);
            }
        }
        all[line] = facts;
    }
    return all;
}

/// Several partial sums, so that one addition need not wait for the last.
void dot(const float* left, const float* right, int64_t depth, double& sum, double& magnitude) {
    constexpr int64_t lanes = 4;
    std::array<double, lanes> sums{};
    std::array<double, lanes> magnitudes{};
    const auto add = [&](int64_t k, int64_t lane) {
        const double product = static_cast<double>(left[k]) * right[k];
        sums[lane] += product;
        magnitudes[lane] += std::abs(product);
    };
    int64_t k = 0;
    for (; k + lanes <= depth; k += lanes) {
#pragma GCC unroll 4
        for (int64_t lane = 0; lane < lanes; ++lane) {
            add(k + lane, lane);
        }
    }
    for (; k < depth; ++k) {
        add(k, 0);
    }
    sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    magnitude = (magnitudes[0] + magnitudes[1]) + (magnitudes[2] + magnitudes[3]);
}

}  // namespace

double granule(float x) {
    // As a double, a float is normal, and clearing its lowest set bit leaves a difference of that bit.
    const double size = std::abs(x);
    const auto bits = std::bit_cast<uint64_t>(size);
    if (size == binade(size)) {
        return size == 0 ? infinity : size;
    }
    return size - std::bit_cast<double>(bits & (bits - 1));
}

Factor Factor::of(const Tensor& tensor, int64_t depth, bool is_transposed) {
    return of_part(tensor, depth, is_transposed, 0, 1);
}

Factor Factor::of_part(const Tensor& tensor, int64_t depth, bool is_transposed, int64_t part, int64_t parts) {
    const int64_t count = tensor.count() / parts;
    Factor factor{count / depth, depth, std::vector<float>(count)};
    const double zero_point = tensor.desc().quantization.zero_point;
    // A few stored rows at a time, so that a transposing copy writes whole cache lines.
    const int64_t width = is_transposed ? factor.lines : depth;
    const int64_t height = count / width;
    std::vector<double> block;
    for (int64_t top = 0; top < height; top += 16) {
        const int64_t rows = std::min<int64_t>(16, height - top);
        block.resize(rows * width);
        tensor.get_stored(part * count + top * width, block);
        if (!is_transposed) {
            std::transform(block.begin(), block.end(), factor.values.begin() + top * width,
                           [&](double stored) { return static_cast<float>(stored - zero_point); });
            continue;
        }
        for (int64_t line = 0; line < width; ++line) {
            for (int64_t row = 0; row < rows; ++row) {
                factor.values[line * depth + top + row] =
                    static_cast<float>(block[row * width + line] - zero_point);
            }
        }
    }
    return factor;
}

ProductSums multiply(const Factor& left, const Factor& right, DataType type) {
    const int64_t depth = left.depth;
    ProductSums result{depth, facts_of(left, format_of(type)), facts_of(right, format_of(type)),
                       std::vector<double>(left.lines * right.lines),
                       std::vector<double>(left.lines * right.lines)};
    for (int64_t column = 0; column < right.lines; ++column) {
        for (int64_t row = 0; row < left.lines; ++row) {
            const int64_t index = row * right.lines + column;
            dot(&left.values[row * depth], &right.values[column * depth], depth, result.sums[index],
                result.magnitudes[index]);
        }
    }
    return result;
}

}  // namespace assay::reference
