// Keeps what a backend does to its process away from the program that has loaded it.
#pragma once

#include <cfenv>
#include <string>

namespace assay {

/// The floating-point mode that a plug-in has left in this thread: rounding, flushing and traps.
std::fenv_t& float_mode_of(const std::string& plugin);

/// Just after a plug-in's constructors have run: it starts with the present mode in other threads too.
void keep_mode_at_load(const std::string& plugin);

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
