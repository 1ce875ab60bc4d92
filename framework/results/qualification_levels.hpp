// The depths of a qualification.
#pragma once

#include <array>
#include <string_view>

namespace assay::report {

struct Level {
    std::string_view name;
    /// What it has that the level before it lacks.
    std::string_view adds;
};

inline constexpr std::array<Level, 3> levels{{
    {"quick", "the operators' precommit cases, and samples of each driver suite"},
    {"standard", "the operators' nightly shapes, and denser sweeps"},
    {"exhaustive", "all 2^32 inputs of each one-argument F32 function"},
}};

}  // namespace assay::report
