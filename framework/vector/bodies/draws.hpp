#pragma once

/// Random::mix in each lane.
inline Words mixed(Words x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/// The top 53 bits as a fraction of 1. AVX2 converts no 64-bit integers, so 52 of them become the fraction of
/// a number in [1, 2), and the last is added.
inline Doubles fractions(Words bits) {
    const auto upper = bits_as<Doubles>(bits >> 12 | std::bit_cast<uint64_t>(1.0));
    return upper - ((bits & 0x800) == 0 ? each_lane(1) : each_lane(1 - 0x1p-53));
}

inline void draw_uniform(const Random& random, uint64_t first, double low, double high,
                         std::span<double> values) {
    Words states{};
    for (size_t lane = 0; lane < lanes; ++lane) {
        states[lane] = random.state(first + lane);
    }
    const uint64_t stride = random.state(lanes) - random.state(0);
    size_t at = 0;
    for (; at + lanes <= values.size(); at += lanes, states += stride) {
        store(low + (high - low) * fractions(mixed(states)), &values[at]);
    }
    for (; at < values.size(); ++at) {
        values[at] = random.uniform(first + at, low, high);
    }
}
