#pragma once

#include <functional>
#include <optional>

#include "assay/backends/gles/api.hpp"

namespace assay::backends::gles {

/// Measures time on the device, if it has GL_EXT_disjoint_timer_query.
class Timer {
public:
    Timer();

    /// Waits for the commands that `work` gives. Returns their seconds, or -1 if those are not known.
    double finish(const std::function<void()>& work) const;

private:
    std::optional<Object> query_;
};

}  // namespace assay::backends::gles
