// The order of the axes of an image.
#pragma once

#include "assay/framework/spec/specification.hpp"

namespace assay::reference {

/// The shape of an image, for a Role.
inline constexpr const char* image_shape = "[N, C, H, W] or [N, H, W, C]";

/// NCHW or NHWC. The word `unknown` is there for backends to refuse.
inline Parameter layout_attribute(std::string name = "layout") {
    return Parameter::word(std::move(name), {"NCHW", "NHWC", "unknown"});
}

/// Whether the layout is NCHW. Throws Refusal if it is unknown.
inline bool has_channels_first(const Call& call, const std::string& attribute = "layout") {
    require(call.word(attribute) != "unknown", attribute + " must be NCHW or NHWC");
    return call.word(attribute) == "NCHW";
}

}  // namespace assay::reference
