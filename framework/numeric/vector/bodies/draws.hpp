#pragma once

/// The top 53 bits as a fraction of 1. AVX2 converts no 64-bit integers, so 52 of them become the fraction of
/// a number in [1, 2). From that goes 1, or the double below 1 if the last bit is set.
inline Doubles fractions(Words bits) {
    constexpr auto one = std::bit_cast<uint64_t>(1.0);
    return bits_as<Doubles>(bits >> 12 | one) - bits_as<Doubles>(one - (bits >> 11 & 1));
}

// Random::mix is cut in two passes over a block: processors overlap the iterations of short loops far better.
template <class Format>
void draw(const Random& random, double low, double high, std::span<uint8_t> stored) {
    constexpr size_t size = sizeof(typename Format::One);
    constexpr size_t block = 16;
    Words states{};
    for (size_t lane = 0; lane < lanes; ++lane) {
        states[lane] = random.state(lane);
    }
    const uint64_t stride = random.state(lanes) - random.state(0);
    size_t at = 0;
    while ((at + block * lanes) * size <= stored.size()) {
        Words halfway[block];
        for (Words& each : halfway) {
            const Words x = (states ^ (states >> 30)) * 0xbf58476d1ce4e5b9;
            each = (x ^ (x >> 27)) * 0x94d049bb133111eb;
            states += stride;
        }
        for (const Words& x : halfway) {
            store(Format::encode(low + (high - low) * fractions(x ^ (x >> 31))), &stored[at * size]);
            at += lanes;
        }
    }
    for (; at * size < stored.size(); ++at) {
        store(Format::encode(random.uniform(at, low, high)), &stored[at * size]);
    }
}
