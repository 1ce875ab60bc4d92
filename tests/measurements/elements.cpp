// What filling and judging cost for each element, beside the plain ways to do them.
#include <benchmark/benchmark.h>

#include <cstring>
#include <random>

#include "assay/framework/check/judge.hpp"
#include "assay/framework/check/statistics.hpp"
#include "assay/framework/numeric/generators.hpp"

namespace assay {
namespace {

constexpr int64_t count = 16 << 20;
const TensorDesc desc{f32, {count}};

void fill(benchmark::State& state) {
    Tensor tensor(desc);
    for ([[maybe_unused]] const auto iteration : state) {
        generate::uniform(-1, 1)(tensor, Random(1));
        benchmark::DoNotOptimize(tensor.bytes().data());
    }
    state.SetItemsProcessed(state.iterations() * count);
}

void fill_from_mersenne_twister(benchmark::State& state) {
    std::vector<float> values(count);
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> distribution(-1, 1);
    for ([[maybe_unused]] const auto iteration : state) {
        for (float& value : values) {
            value = distribution(engine);
        }
        benchmark::DoNotOptimize(values.data());
    }
    state.SetItemsProcessed(state.iterations() * count);
}

/// A passing output, as of a sum of 64 products: most elements are a few ULP from their true values.
struct Output {
    static constexpr double roundoff = f32_format.unit_roundoff();

    static double truth(int64_t index) { return Random(1).uniform(index, -1, 1); }

    static Criterion derive() {
        Expected expected = Evaluation::each(
            count, [](int64_t index) { return Bounded(truth(index)).widened(64 * roundoff); });
        expected.noise.assign(count, 8 * roundoff);
        return {desc, std::move(expected), Profile::parse("ieee"), false};
    }

    Output() {
        generate::each([](int64_t index, const Random& random) {
            return truth(index) + random.uniform(index, -4, 4) * roundoff;
        })(actual, Random(2));
    }

    Criterion criterion = derive();
    Tensor actual{desc};
};

const Output& output() {
    static const Output made;
    return made;
}

void judge_with_statistics(benchmark::State& state) {
    const auto& [criterion, actual] = output();
    for ([[maybe_unused]] const auto iteration : state) {
        if (judge(actual, criterion).finding || judge_statistics(actual, criterion)) {
            state.SkipWithError("a right output failed");
            break;
        }
    }
    state.SetItemsProcessed(state.iterations() * count);
}

std::vector<float> floats_of(const Tensor& tensor) {
    std::vector<float> values(tensor.count());
    std::memcpy(values.data(), tensor.bytes().data(), tensor.bytes().size());
    return values;
}

void judge_absolute_or_relative(benchmark::State& state) {
    const std::vector<float> actual = floats_of(output().actual);
    const std::vector<float> expected = floats_of(output().criterion.nearest());
    for ([[maybe_unused]] const auto iteration : state) {
        int64_t misses = 0;
        for (size_t index = 0; index < actual.size(); ++index) {
            const float error = std::abs(actual[index] - expected[index]);
            misses += error <= 1e-5F || error <= 1e-5F * std::abs(expected[index]) ? 0 : 1;
        }
        benchmark::DoNotOptimize(misses);
    }
    state.SetItemsProcessed(state.iterations() * count);
}

BENCHMARK(fill)->Name("Fill/assay");
BENCHMARK(fill_from_mersenne_twister)->Name("Fill/baseline");
BENCHMARK(judge_with_statistics)->Name("Judge/assay");
BENCHMARK(judge_absolute_or_relative)->Name("Judge/baseline");

}  // namespace
}  // namespace assay
