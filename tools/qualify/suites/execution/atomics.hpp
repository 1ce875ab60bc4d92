// Atomic operations under contention, judged in a way that holds for every order in which they may happen.
#pragma once

#include "assay/tools/qualify/suites/execution/kernel.hpp"

namespace assay::driver::execution {

/// What one program holds. PoCL needs a second for each, so operations share it.
struct Atomics {
    /// As OpenCL names them: "add", "cmpxchg".
    std::vector<std::string> operations;
    bool is_local = false;
    bool is_signed = false;
    /// If it is not empty, the functions are those of this OpenCL extension: atom_add, not atomic_add.
    std::string extension;
};

/// Checks one of the operations.
void check_atomic(Session& session, const Atomics& atomics, const std::string& operation);

}  // namespace assay::driver::execution
