#pragma once

/// In bytes. The intervals of a large output come from memory, which the processor alone asks for too late.
inline constexpr size_t lookahead = 4096;

// An element is let through if the nearest point of its interval rounds to it, and if neither its error nor
// the share of its bound is a record. The share is never put too low. A NaN fails every comparison.
inline uint64_t doubtful(std::span<const double> actual, const Bounded* expected, const Screen& screen) {
    const Doubles smallest = each_lane(screen.smallest);
    const Doubles largest = each_lane(screen.largest);
    const double rounding = screen.step * screen.rounding;
    Words places{};
    for (size_t lane = 0; lane < lanes; ++lane) {
        places[lane] = uint64_t{1} << lane;
    }
    Words through{};
    for (size_t at = 0; at + lanes <= actual.size(); at += lanes, places <<= lanes) {
        __builtin_prefetch(reinterpret_cast<const char*>(expected + at) + lookahead);
        __builtin_prefetch(reinterpret_cast<const char*>(expected + at) + lookahead + 64);
        const auto got = load<Doubles>(&actual[at]);
        const auto [value, low, high] = load_intervals(expected + at);
        const Doubles nearest = lesser(greater(got, low), high);
        const auto passes =
            (rounded(nearest, binades_within(nearest, smallest, largest) * screen.step) == got) &
            (low <= high);
        const Doubles error = magnitudes(got - value);
        const Doubles beyond = error - binades_within(got, smallest, largest) * rounding;
        const Doubles bound = got > value ? high - value : value - low;
        const auto is_no_record =
            (error <= screen.worst_error) & ((beyond <= 0) | (beyond / bound <= screen.bound_used));
        through |= bits_as<Words>(passes & is_no_record) & places;
    }
    uint64_t marks =
        actual.size() < Screen::most_elements ? (uint64_t{1} << actual.size()) - 1 : ~uint64_t{0};
    for (size_t lane = 0; lane < lanes; ++lane) {
        marks &= ~through[lane];
    }
    return marks;
}
