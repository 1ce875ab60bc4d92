#pragma once

#include <cstddef>
#include <vector>

namespace assay {

/// Distinct rows of one level for each factor, in which every two levels of different factors meet.
/// The names of released cases come from these rows, so the result for given sizes must never change.
/// Throws InputError if there are more than a million pairs.
std::vector<std::vector<size_t>> covering_array(const std::vector<size_t>& levels);

}  // namespace assay
