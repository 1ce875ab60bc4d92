#include "assay/reference/products/product_sums.hpp"

#include "assay/framework/tensor/float_format.hpp"
#include "assay/framework/vector/dot_products.hpp"
#include "assay/framework/vector/loops.hpp"

namespace assay::reference {
namespace {

LineFacts facts_of(std::span<const float> line, const FloatFormat& format) {
    const Survey survey = vector_loops().survey(line);
    LineFacts facts{survey.largest, survey.granule, 0, survey.nonzeros, survey.are_powers_of_two};
    if (survey.least < format.min_normal) {
        for (const float value : line) {
            facts.subnormal_mass += std::abs(value) < format.min_normal ? std::abs(value) : 0;
        }
    }
    return facts;
}

std::vector<LineFacts> facts_of(const Factor& factor, const FloatFormat& format) {
    std::vector<LineFacts> all;
    all.reserve(factor.lines);
    for (int64_t line = 0; line < factor.lines; ++line) {
        all.push_back(facts_of(std::span(factor.values).subspan(line * factor.depth, factor.depth), format));
    }
    return all;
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
    DotProducts products = dot_products(left.values, right.values, left.depth, is_float(type));
    return {left.depth, facts_of(left, format_of(type)), facts_of(right, format_of(type)),
            std::move(products.sums), std::move(products.magnitudes)};
}

}  // namespace assay::reference
