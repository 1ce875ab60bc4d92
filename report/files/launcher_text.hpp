// A launcher may hold a token or a password, so what is stored gets a variable in its place.
#pragma once

#include <string>
#include <string_view>

namespace assay::report {

/// A shell refuses the command while the variable is unset, so it never runs on another machine instead.
inline constexpr std::string_view launcher_placeholder = R"("${ASSAY_LAUNCHER:?}")";

/// A shell command that assay made, with the placeholder as the value of --launcher.
std::string without_launcher(std::string_view command);

}  // namespace assay::report
