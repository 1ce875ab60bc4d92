#pragma once

#include <stdexcept>

namespace assay {

/// Something that a user gave us is wrong. The message is one line that names the cause and the place.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace assay
