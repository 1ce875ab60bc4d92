// JSON text as a tree, within a limit of nesting. Comments are allowed.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <iosfwd>
#include <stdexcept>

#include "assay/formats/text/text_file.hpp"

namespace assay::formats {

using Json = nlohmann::ordered_json;

/// Says where the text stops being JSON, and may quote any amount of it.
struct NoJson : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Takes the members of one object out of the tree as they are read, so that memory holds one at a time.
struct Section {
    /// Of that object, in the outermost one.
    std::string key;
    std::function<void(const std::string& key, const Json& value)> take;
};

/// For text of any length that a program wrote. Both throw NoJson, or InputError if it is nested too deep.
Json parse_json(std::istream& in, const Section& section);
Json parse_json(const std::string& text, const Section& section = {});

/// Where a value is in its file.
struct JsonPlace {
    size_t key_offset;
    size_t offset;
    /// How many values it is, with all those inside it.
    size_t values = 1;
};

/// For a file that a person may have written. Keeps repeated keys, and adds the place of each value in the
/// order in which they begin. Throws InputError that names the line and column.
Json parse_json(const TextFile& file, std::vector<JsonPlace>& places);

}  // namespace assay::formats
