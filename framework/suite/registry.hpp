// What the suites of this program have registered.
#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay {

/// The backend of data cases, and of no others.
inline constexpr std::string_view host_backend = "Host";

/// The tests of all registered suites, by operator.
const std::vector<TestPtr>& registered_tests();
/// By operator; data suites have none.
std::vector<std::shared_ptr<const Fixture>> registered_fixtures();

}  // namespace assay
