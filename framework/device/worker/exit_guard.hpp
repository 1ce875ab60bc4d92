#pragma once

namespace assay {

/// For a process that runs a backend itself. From now on, if a shared library or a backend's call ends the
/// process through exit(), quick_exit(), _exit() or _Exit(), that is said and the exit code is 2.
void guard_against_exit();

}  // namespace assay
