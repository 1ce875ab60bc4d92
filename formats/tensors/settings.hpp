// The syntax of a tensor's source: FILE,KEY=VALUE,...
#pragma once

#include "assay/framework/numeric/tensor_desc.hpp"

namespace assay::formats {

struct Settings {
    /// Throws InputError that names the file.
    explicit Settings(const std::string& source);

    std::string file;
    /// Of a member of an archive.
    std::optional<std::string> name;
    std::optional<DataType> type;
    /// Only a raw dump is given one.
    std::optional<Shape> shape;
    std::vector<double> scales;
    /// Where the scales are instead: a member of the same archive, or else another file.
    std::optional<std::string> scales_source;
    std::optional<int64_t> zero_point;
    std::optional<int64_t> axis;
};

}  // namespace assay::formats
