#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// The order of the axes of a batch of images.
enum class Layout { nchw, nhwc };

inline Layout read_layout(const Call& call, const char* attribute = "layout") {
    return choose<Layout>(call, attribute, {"NCHW", "NHWC"});
}

}  // namespace assay::backends
