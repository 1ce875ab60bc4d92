// JSON text of any length as a tree, within a limit of nesting.
#pragma once

#include <functional>
#include <iosfwd>
#include <stdexcept>

#include "assay/report/json/result_json.hpp"

namespace assay::report {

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

/// Both allow comments. They throw NoJson, or InputError if the text is nested too deep.
Json parse_json(std::istream& in, const Section& section);
Json parse_json(const std::string& text, const Section& section = {});

}  // namespace assay::report
