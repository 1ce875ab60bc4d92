// Typed values out of a JSON tree. Whatever is not as asked is an InputError that names its place.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "assay/formats/text/json_parser.hpp"
#include "assay/framework/core/error.hpp"

namespace assay::formats {

/// Its JsonTree must outlive it.
class JsonValue {
public:
    bool is_list() const;
    bool is_object() const;

    /// Both refuse a key that is there twice.
    std::optional<JsonValue> find(std::string_view key) const;
    JsonValue operator[](std::string_view key) const;

    /// In the file's order, with any repeated keys. A single value has none.
    std::vector<JsonValue> children() const;
    /// The same for what must be a list, and an object.
    std::vector<JsonValue> items() const;
    std::vector<JsonValue> members() const;

    /// Empty unless it is a member of an object.
    std::string key() const { return std::string(key_); }
    Field key_field() const { return {key(), place_->key_offset}; }
    size_t offset() const { return place_->offset; }

    /// A string's content, a number as it was written, "true" or "false". Empty for all else.
    std::string spelling() const;
    /// The same for what must be a single value.
    std::string text() const;
    bool flag() const;
    uint64_t whole(uint64_t least, uint64_t most) const;
    double real(double least, double most) const;

    /// The result of `parse(text())`, whose InputError gets the place.
    template <class Parse>
    auto parsed(const Parse& parse) const {
        const std::string given = text();
        try {
            return parse(given);
        } catch (const InputError& error) {
            fail(error.what());
        }
    }

    [[noreturn]] void fail(const std::string& message) const;

private:
    friend class JsonTree;

    JsonValue(const TextFile& file, std::string_view key, const Json& json, const JsonPlace& place)
        : file_(&file), key_(key), json_(&json), place_(&place) {}

    const TextFile* file_;
    std::string_view key_;
    const Json* json_;
    /// Those of the values inside it follow.
    const JsonPlace* place_;
};

/// The file must outlive it.
class JsonTree {
public:
    /// Throws InputError.
    explicit JsonTree(const TextFile& file);

    JsonValue root() const { return {*file_, "", *json_, places_.front()}; }

private:
    const TextFile* file_;
    std::vector<JsonPlace> places_;
    std::shared_ptr<const Json> json_;
};

}  // namespace assay::formats
