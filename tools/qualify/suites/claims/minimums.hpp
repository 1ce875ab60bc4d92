// The least that a specification lets a driver state.
#pragma once

#include "assay/tools/qualify/session/session.hpp"

namespace assay::driver::claims {

/// A line for each limit that is too low. `property` gives what the driver states, as Session's does.
std::vector<std::string> shortfalls(Language language,
                                    const std::function<std::string(std::string_view)>& property);

/// For a device without shortfalls: a limit that only the text of its version forbids.
std::optional<std::string> tolerated_shortfall(const std::function<std::string(std::string_view)>& property);

}  // namespace assay::driver::claims
