#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace assay {

/// The same on every machine and in every release.
uint64_t stable_hash(std::span<const uint8_t> bytes, uint64_t seed = 0);

/// Counter-based: the number at an index depends on nothing but the key and the index, so elements can be
/// drawn in any order and by any number of threads.
class Random {
public:
    explicit Random(uint64_t key) : key_(mix(key)) {}

    /// An unrelated stream.
    Random fork(std::string_view name) const;
    Random fork(uint64_t number) const { return Random(~bits(number)); }

    uint64_t bits(uint64_t index) const { return mix(state(index)); }
    /// In [low, high).
    double uniform(uint64_t index, double low = 0, double high = 1) const {
        return low + (high - low) * (static_cast<double>(static_cast<int64_t>(bits(index) >> 11)) * 0x1p-53);
    }
    /// In [low, high], which spans at most 2^32 values.
    int64_t integer(uint64_t index, int64_t low, int64_t high) const {
        return low + static_cast<int64_t>((bits(index) >> 32) * static_cast<uint64_t>(high - low + 1) >> 32);
    }
    /// 1 or -1, independent of what `uniform` and `integer` give for the same index.
    double sign(uint64_t index) const { return 1.0 - 2.0 * static_cast<int>(bits(index) & 1); }

    // Internal from here on: the two steps of SplitMix64.

    uint64_t state(uint64_t index) const { return key_ + (index + 1) * 0x9e3779b97f4a7c15; }
    static constexpr uint64_t mix(uint64_t x) {
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
        x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
        return x ^ (x >> 31);
    }

private:
    uint64_t key_;
};

}  // namespace assay
