// Keeps what a backend does to its process away from the program that has loaded it.
#pragma once

#include <cfenv>
#include <string>

namespace assay {

/// The floating-point mode that a plug-in has left: rounding, flushing and traps. It starts as this thread's.
std::fenv_t& float_mode_of(const std::string& plugin);

/// While it lives, this thread has the backend's floating-point mode, and afterwards its own again.
class BackendCall {
public:
    explicit BackendCall(std::fenv_t& backend_mode);
    BackendCall(const BackendCall&) = delete;
    BackendCall& operator=(const BackendCall&) = delete;
    ~BackendCall();

    /// In any thread. Safe in a signal handler.
    static bool is_under_way();

private:
    std::fenv_t& backend_mode_;
    std::fenv_t own_mode_{};
};

}  // namespace assay
