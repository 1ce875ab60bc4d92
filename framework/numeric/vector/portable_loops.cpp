// The loops in vectors of 16 bytes, which every x86-64 and AArch64 processor has.
#include <array>
#include <cstring>

#include "assay/framework/numeric/vector/loops.hpp"

namespace assay {
namespace {

constexpr std::string_view instruction_set = "portable";
constexpr size_t vector_bytes = 16;

#include "assay/framework/numeric/vector/bodies/lanes.hpp"

Doubles widened(NarrowFloats x) {
    return __builtin_convertvector(x, Doubles);
}

Doubles multiply_add(Doubles x, Doubles y, Doubles sum) {
    return x * y + sum;
}

Intervals load_intervals(const Bounded* from) {
    return {Doubles{from[0].value, from[1].value}, Doubles{from[0].low, from[1].low},
            Doubles{from[0].high, from[1].high}};
}

#include "assay/framework/numeric/vector/bodies/all.hpp"

}  // namespace

extern constexpr VectorLoops portable_loops = all_loops;

}  // namespace assay
