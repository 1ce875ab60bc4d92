#include "assay/formats/tensors/comparison.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "assay/formats/tensors/tiles.hpp"

namespace assay::formats {
namespace {

using Miss = Comparison::Miss;

constexpr size_t shown = 3;
/// Elements that are decoded at a time, few enough to stay in the cache.
constexpr size_t block = 512;

class Comparer {
public:
    Comparer(const TensorFile& actual, const TensorFile& expected, const Tolerance& tolerance,
             Comparison& result)
        : actual_(actual.type),
          expected_(expected.type),
          strides_(dense_strides(actual.shape)),
          tolerance_(tolerance),
          result_(result) {}

    void compare_tile(const Tile& tile, const Bytes& actual, const Bytes& expected) {
        const size_t count = actual.size() / actual_.size;
        std::array<Exact, block> actual_values{};
        std::array<Exact, block> expected_values{};
        for (size_t first = 0; first < count; first += block) {
            const size_t size = std::min(block, count - first);
            const uint8_t* actual_bytes = &actual[first * actual_.size];
            const uint8_t* expected_bytes = &expected[first * expected_.size];
            if (actual_ == expected_ && std::memcmp(actual_bytes, expected_bytes, size * actual_.size) == 0) {
                continue;
            }
            actual_.decode(actual_bytes, {actual_values.data(), size});
            expected_.decode(expected_bytes, {expected_values.data(), size});
            for (size_t i = 0; i < size; ++i) {
                compare_element(tile, static_cast<int64_t>(first + i), actual_values[i], expected_values[i]);
            }
        }
    }

private:
    void compare_element(const Tile& tile, int64_t index, Exact actual, Exact expected) {
        if (actual == expected || (std::isnan(actual) && std::isnan(expected))) {
            return;
        }
        const bool is_finite = std::isfinite(actual) && std::isfinite(expected);
        const Exact error = is_finite ? std::abs(actual - expected) : infinity;
        const double allowed = allowed_at(static_cast<double>(expected));
        result_.worst_error = std::max(result_.worst_error, error);
        if (is_finite && error <= allowed) {
            return;
        }
        ++result_.misses;
        if (result_.worst.size() < shown || error >= result_.worst.back().error) {
            keep_if_worse({tile.offset_of(index, strides_), actual, expected, error, allowed});
        }
    }

    /// Files have types that Tolerance does not know, so it gets the ULPs as steps of an integer type.
    double allowed_at(double expected) const {
        Tolerance in_steps = tolerance_;
        if (in_steps.ulps > 0) {
            in_steps.ulps *= actual_.ulp(expected);
        }
        return in_steps.allowed(expected, s32);
    }

    void keep_if_worse(const Miss& miss) {
        std::vector<Miss>& worst = result_.worst;
        const auto is_milder = [&](const Miss& other) {
            return other.error != miss.error ? other.error < miss.error : other.index > miss.index;
        };
        worst.insert(std::find_if(worst.begin(), worst.end(), is_milder), miss);
        worst.resize(std::min(worst.size(), shown));
    }

    ElementType actual_;
    ElementType expected_;
    Shape strides_;
    Tolerance tolerance_;
    Comparison& result_;
};

std::string miss_text(const Miss& miss, const TensorFile& actual, const TensorFile& expected) {
    const Shape at = coordinates_of(miss.index, actual.shape);
    const std::string start = fmt::format("\n  [{}]  actual {}  expected {}", fmt::join(at, ", "),
                                          actual.type.text(miss.actual), expected.type.text(miss.expected));
    if (std::isinf(miss.error)) {
        return start;
    }
    return fmt::format("{}  error {:.3g}, allowed {:.3g}", start, static_cast<double>(miss.error),
                       miss.allowed);
}

}  // namespace

Comparison compare(const TensorFile& actual, const TensorFile& expected, const Tolerance& tolerance) {
    Comparison result{.same_shape = actual.shape == expected.shape};
    if (!result.same_shape) {
        return result;
    }
    result.elements = element_count(actual.shape);
    Comparer comparer(actual, expected, tolerance, result);
    for_each_tile(actual, expected, [&](const Tile& tile, const Bytes& first, const Bytes& second) {
        comparer.compare_tile(tile, first, second);
    });
    // A quotient, since 0.29 * 100 is less than 29.
    result.passed =
        result.misses == 0 ||
        static_cast<double>(result.misses) / static_cast<double>(result.elements) <= tolerance.misses;
    return result;
}

std::string describe(const Comparison& comparison, const TensorFile& actual, const TensorFile& expected) {
    if (!comparison.same_shape) {
        return fmt::format("the shapes differ: actual {}, expected {}", to_string(actual.shape),
                           to_string(expected.shape));
    }
    if (comparison.elements == 0) {
        return "both are empty, with the shape " + to_string(actual.shape);
    }
    if (comparison.misses == 0) {
        return fmt::format("{0} of {0} elements match; worst error {1:.3g}", comparison.elements,
                           static_cast<double>(comparison.worst_error));
    }
    std::string text = fmt::format("{} of {} elements {} wrong{}", comparison.misses, comparison.elements,
                                   comparison.misses == 1 ? "is" : "are",
                                   comparison.passed ? ", within the share that may miss" : "");
    for (const Miss& miss : comparison.worst) {
        text += miss_text(miss, actual, expected);
    }
    return text;
}

}  // namespace assay::formats
