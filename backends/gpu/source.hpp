// Puts the text of a program together from the files that are built into the plug-in.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace assay::backends::gpu {

/// Everything under the plug-in's kernels/, by relative path. The build writes this function.
const std::map<std::string_view, std::string_view>& kernel_files();

/// Replaces each line `#include "path"` by that file, the first time that it is named.
///
/// GLSL cannot pass a buffer to a function. So `#include "path" as name` gives the file once for each name,
/// with that name in place of TENSOR.
std::string expand_includes(std::string_view text);

}  // namespace assay::backends::gpu
