// Ending in good order when the user or the system asks.
#pragma once

#include <string>

namespace assay::cli {

/// From now on SIGINT, SIGTERM and SIGHUP only set `interrupt_signal`. One that comes two seconds or more
/// after the first ends the program at once.
void defer_signals();

/// "interrupted by SIGINT".
std::string interruption_text();

/// Dies of `signal`, so that a shell or a CI server sees why.
[[noreturn]] void end_by_signal(int signal);

}  // namespace assay::cli
