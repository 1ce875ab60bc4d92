// Which cases each level of a qualification has.
#pragma once

#include "assay/framework/results/qualification_levels.hpp"
#include "assay/framework/suite/suite.hpp"

namespace assay::cli {

/// In the order of `report::levels`.
inline constexpr std::array<Mode, report::levels.size()> level_modes{
    Mode::precommit | Mode::quick, Mode::both | Mode::quick, Mode::both | Mode::quick | Mode::exhaustive};

}  // namespace assay::cli
