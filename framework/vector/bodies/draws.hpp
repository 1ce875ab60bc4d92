#pragma once

/// The top 53 bits as a fraction of 1. AVX2 converts no 64-bit integers, so 52 of them become the fraction of
/// a number in [1, 2). From that goes 1, or the double below 1 if the last bit is set.
inline Doubles fractions(Words bits) {
    constexpr auto one = std::bit_cast<uint64_t>(1.0);
    return bits_as<Doubles>(bits >> 12 | one) - bits_as<Doubles>(one - (bits >> 11 & 1));
}

// Random::mix is cut in two passes: processors overlap the iterations of short loops far better.
inline void draw_uniform(const Random& random, uint64_t first, double low, double high,
                         std::span<double> values) {
    Words states{};
    for (size_t lane = 0; lane < lanes; ++lane) {
        states[lane] = random.state(first + lane);
    }
    const uint64_t stride = random.state(lanes) - random.state(0);
    const size_t whole = values.size() / lanes * lanes;
    for (size_t at = 0; at < whole; at += lanes, states += stride) {
        const Words x = (states ^ (states >> 30)) * 0xbf58476d1ce4e5b9;
        store(x ^ (x >> 27), &values[at]);
    }
    for (size_t at = 0; at < whole; at += lanes) {
        const Words x = load<Words>(&values[at]) * 0x94d049bb133111eb;
        store(low + (high - low) * fractions(x ^ (x >> 31)), &values[at]);
    }
    for (size_t at = whole; at < values.size(); ++at) {
        values[at] = random.uniform(first + at, low, high);
    }
}
