// References with their bounds, beside textbook loops in F32 that give no bound. An item is a multiply-add.
#include <benchmark/benchmark.h>

#include "assay/framework/check/criterion.hpp"
#include "assay/framework/core/allocator.hpp"
#include "assay/framework/suite/call_of.hpp"

namespace assay {
namespace {

constexpr int64_t order = 512;
constexpr int64_t side = 56;
constexpr int64_t channels = 64;

/// From the inputs of a case's first fill to the criterion for its output.
void refer(benchmark::State& state, const std::string& name) {
    keep_freed_memory();
    const TestPtr test = test_for_name(name);
    const Case which(*test, test->rows[0]);
    const Call call = call_of(which, 1);
    const Profile profile = Profile::parse("ieee");
    const std::vector<Tensor> inputs = fills_of(which, call, profile).front().draw(call, which.random(1), 0);
    for ([[maybe_unused]] const auto iteration : state) {
        std::vector<Expected> outputs = which.specification().evaluate(Evaluation(call, inputs, profile));
        const Criterion criterion(call["output"], std::move(outputs.front()), profile, false);
        benchmark::DoNotOptimize(&criterion.element(0));
    }
    state.SetItemsProcessed(state.iterations() * which.specification().multiply_adds(call));
}

void gemm(benchmark::State& state, const std::string& type) {
    refer(state, "GEMM/Float/" + type + "/Bench@m=512:n=512:k=512");
}

void convolution(benchmark::State& state, const std::string& type) {
    refer(state,
          "ConvolutionLayer/Float/" + type + "/Bench@image=1x64x56x56:filters=64:kernel=3x3:pads=1x1x1x1");
}

std::vector<float> random_floats(int64_t count) {
    std::vector<float> values(count);
    for (int64_t index = 0; index < count; ++index) {
        values[index] = static_cast<float>(Random(count).uniform(index, -1, 1));
    }
    return values;
}

void textbook_gemm(benchmark::State& state) {
    const std::vector<float> left = random_floats(order * order);
    const std::vector<float> right = random_floats(order * order);
    std::vector<float> product(order * order);
    // A reference gets its sizes at run time, so the compiler must not know them.
    int64_t size = order;
    benchmark::DoNotOptimize(size);
    for ([[maybe_unused]] const auto iteration : state) {
        for (int64_t row = 0; row < size; ++row) {
            for (int64_t column = 0; column < size; ++column) {
                float sum = 0;
                for (int64_t k = 0; k < size; ++k) {
                    sum += left[row * size + k] * right[k * size + column];
                }
                product[row * size + column] = sum;
            }
        }
        benchmark::DoNotOptimize(product.data());
    }
    state.SetItemsProcessed(state.iterations() * order * order * order);
}

struct TextbookConvolution {
    int64_t size = side;
    int64_t depth = channels;
    int64_t kernel = 3;
    std::vector<float> image = random_floats(depth * size * size);
    std::vector<float> weights = random_floats(depth * depth * kernel * kernel);

    float at(int64_t filter, int64_t row, int64_t column) const {
        float sum = 0;
        for (int64_t channel = 0; channel < depth; ++channel) {
            for (int64_t down = 0; down < kernel; ++down) {
                for (int64_t across = 0; across < kernel; ++across) {
                    const int64_t y = row + down - kernel / 2;
                    const int64_t x = column + across - kernel / 2;
                    if (y >= 0 && y < size && x >= 0 && x < size) {
                        sum += image[(channel * size + y) * size + x] *
                               weights[((filter * depth + channel) * kernel + down) * kernel + across];
                    }
                }
            }
        }
        return sum;
    }
};

void textbook_convolution(benchmark::State& state) {
    TextbookConvolution layer;
    benchmark::DoNotOptimize(&layer);
    std::vector<float> output(channels * side * side);
    for ([[maybe_unused]] const auto iteration : state) {
        for (int64_t index = 0; index < std::ssize(output); ++index) {
            output[index] = layer.at(index / (side * side), index / side % side, index % side);
        }
        benchmark::DoNotOptimize(output.data());
    }
    state.SetItemsProcessed(state.iterations() * std::ssize(output) * channels * 9);
}

BENCHMARK_CAPTURE(gemm, f32, "FP32")->Name("GemmF32/assay");
BENCHMARK(textbook_gemm)->Name("GemmF32/baseline");
BENCHMARK_CAPTURE(gemm, f16, "FP16")->Name("GemmF16/assay");
BENCHMARK(textbook_gemm)->Name("GemmF16/baseline");
BENCHMARK_CAPTURE(convolution, f32, "FP32")->Name("ConvolutionF32/assay");
BENCHMARK(textbook_convolution)->Name("ConvolutionF32/baseline");
BENCHMARK_CAPTURE(convolution, f16, "FP16")->Name("ConvolutionF16/assay");
BENCHMARK(textbook_convolution)->Name("ConvolutionF16/baseline");

}  // namespace
}  // namespace assay
