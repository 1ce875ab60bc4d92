// The loops in AVX2. Only what stands between the pragmas is compiled for it: with a flag for the whole file,
// the linker might hand its copy of an inline function to code that runs on any processor.
#ifdef __x86_64__

#include <immintrin.h>

#include <array>
#include <cstring>

#include "assay/framework/numeric/vector/loops.hpp"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

namespace assay {
namespace {

constexpr std::string_view instruction_set = "AVX2";
constexpr size_t vector_bytes = 32;

#include "assay/framework/numeric/vector/bodies/lanes.hpp"

Doubles widened(NarrowFloats x) {
    return _mm256_cvtps_pd(x);
}

Doubles multiply_add(Doubles x, Doubles y, Doubles sum) {
    return _mm256_fmadd_pd(x, y, sum);
}

Intervals load_intervals(const Bounded* from) {
    static_assert(sizeof(Bounded) == 3 * sizeof(double));
    const auto* numbers = reinterpret_cast<const double*>(from);
    const Doubles values_and_lows = _mm256_loadu2_m128d(numbers + 6, numbers);
    const Doubles highs_and_values = _mm256_loadu2_m128d(numbers + 8, numbers + 2);
    const Doubles lows_and_highs = _mm256_loadu2_m128d(numbers + 10, numbers + 4);
    return {__builtin_shufflevector(values_and_lows, highs_and_values, 0, 5, 2, 7),
            __builtin_shufflevector(values_and_lows, lows_and_highs, 1, 4, 3, 6),
            __builtin_shufflevector(highs_and_values, lows_and_highs, 0, 5, 2, 7)};
}

#include "assay/framework/numeric/vector/bodies/all.hpp"

}  // namespace

extern constexpr VectorLoops avx2_loops = all_loops;

}  // namespace assay

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

#endif
