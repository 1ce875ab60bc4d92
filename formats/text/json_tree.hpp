// JSON whose every key and value knows its place in the file.
#pragma once

#include "assay/formats/text/text_file.hpp"

namespace assay::formats {

inline constexpr size_t deepest_json = 64;
inline constexpr size_t most_json_values = 2'000'000;

struct JsonNode {
    enum class Kind { scalar, list, object };

    Kind kind = Kind::scalar;
    /// For a member of an object.
    Field key;
    /// A scalar's text: a string's content, a number as it was written, "true", "false", or nothing for null.
    Field value;
    /// In the file's order, with any repeated keys.
    std::vector<JsonNode> children;
};

/// Allows comments. Throws InputError.
JsonNode read_json(const TextFile& file);

}  // namespace assay::formats
