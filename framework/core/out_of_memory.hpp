#pragma once

#include <new>
#include <stdexcept>
#include <string>

namespace assay {

/// This process had no memory for a case, which says nothing about the backend. The case gets no result.
struct OutOfMemory : std::runtime_error {
    explicit OutOfMemory(const std::string& case_name)
        : std::runtime_error("out of memory in " + case_name) {}
};

/// `error.what()`, but in plain words if memory has run out.
inline const char* reason_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace assay
