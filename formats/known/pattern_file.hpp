#pragma once

#include <functional>

#include "assay/framework/results/known_results.hpp"

namespace assay::formats {

inline constexpr size_t most_patterns = 10'000;

/// Reads a file of skips or flakes: a pattern a line. Throws InputError with the place, also for one that
/// `take` throws.
void read_patterns(const std::string& path, const std::function<void(KnownResults::Listing)>& take);

}  // namespace assay::formats
