#pragma once

#include <string>

#include "assay/framework/numeric/shape.hpp"

namespace assay::formats {

/// A PNG file that shows the marks of marks_of(), with a title, axes and a legend. `role` is printable ASCII.
std::string error_image(const std::string& role, const Shape& shape, std::string_view marks);

}  // namespace assay::formats
