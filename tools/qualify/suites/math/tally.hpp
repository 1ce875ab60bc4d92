// The worst of many verdicts: over the range of the first argument, and of each kind of breach.
#pragma once

#include <span>

#include "assay/tools/qualify/suites/math/judge.hpp"

namespace assay::driver::math {

/// The bits of x, y and z.
using Input = std::array<uint32_t, 3>;

Arguments arguments_of(const Rules& rules, const Input& input);
/// "x = 0x3f800000 (1), y = ...".
std::string input_text(const Rules& rules, const Input& input);

class Tally {
public:
    struct Worst {
        /// Of its limit, or the error itself where there is none. Negative while nothing was seen.
        double share = -1;
        Verdict verdict;
        Input input{};
        /// As it was given to `add`.
        uint64_t position = 0;

        bool exists() const { return share >= 0; }
        void consider(const Worst& other) {
            if (other.share > share) {
                *this = other;
            }
        }
    };

    struct Misses {
        uint64_t count = 0;
        Worst worst;
    };

    explicit Tally(const Rules& rules) : rules_(&rules) {}

    void add(const Input& input, uint32_t result, uint64_t position);

    /// For a function of one float: the results at `first` and the inputs after it, which share its binade.
    /// Each is given plus `disguise` times its input. This finds the misses that `add` would, in a few
    /// nanoseconds each, and the largest errors to within 0.001 ULP and 0.1%.
    void add_run(uint32_t first, std::span<const uint8_t> results, uint32_t disguise);

    void merge(const Tally& other);

    uint64_t inputs() const { return inputs_; }
    /// Those that the Khronos suite rejects too.
    const Misses& misses(Breach breach) const { return misses_[place_of(breach, false)]; }
    const Misses& tolerated(Breach breach) const { return misses_[place_of(breach, true)]; }
    ErrorCurve curve() const;
    /// The largest share of a limit.
    double bound_used() const;

private:
    static constexpr int bin_bits = 6;

    struct Bin {
        double first = infinity;
        double last = -infinity;
        Worst promised;
        Worst open;

        void cover(double x);
    };

    static size_t place_of(Breach breach, bool is_tolerated) {
        return 2 * static_cast<size_t>(breach) + (is_tolerated ? 1 : 0);
    }

    Bin& bin_of(uint32_t x);

    const Rules* rules_;
    uint64_t inputs_ = 0;
    std::array<Bin, 1 << bin_bits> bins_;
    std::array<Misses, 8> misses_;
};

}  // namespace assay::driver::math
