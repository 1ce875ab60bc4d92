#include "assay/formats/text/json_value.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>

#include "assay/framework/core/text.hpp"

namespace assay::formats {

JsonTree::JsonTree(const TextFile& file)
    : file_(&file), json_(std::make_shared<const Json>(parse_json(file, places_))) {}

bool JsonValue::is_list() const {
    return json_->is_array();
}

bool JsonValue::is_object() const {
    return json_->is_object();
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
    std::optional<JsonValue> found;
    for (const JsonValue& member : members()) {
        if (member.key_ == key) {
            if (found) {
                member.fail("this key is given twice");
            }
            found = member;
        }
    }
    return found;
}

JsonValue JsonValue::operator[](std::string_view key) const {
    const std::optional<JsonValue> found = find(key);
    if (!found) {
        fail(fmt::format("the key \"{}\" is missing", key));
    }
    return *found;
}

std::string JsonValue::spelling() const {
    if (json_->is_number()) {
        const std::string& all = file_->text();
        return all.substr(offset(), all.find_first_not_of("0123456789+-.eE", offset()) - offset());
    }
    return json_->is_string() ? json_->get<std::string>() : json_->is_boolean() ? json_->dump() : "";
}

std::string JsonValue::text() const {
    if (json_->is_structured()) {
        fail("expected a single value");
    }
    return spelling();
}

bool JsonValue::flag() const {
    if (text() != "true" && text() != "false") {
        fail("expected true or false");
    }
    return text() == "true";
}

uint64_t JsonValue::whole(uint64_t least, uint64_t most) const {
    uint64_t number = 0;
    const std::string digits = text();
    const char* end = digits.data() + digits.size();
    const std::from_chars_result read = std::from_chars(digits.data(), end, number);
    if (read.ec != std::errc() || read.ptr != end || number < least || number > most) {
        fail(fmt::format("expected a whole number from {} to {}", least, most));
    }
    return number;
}

double JsonValue::real(double least, double most) const {
    const std::optional<double> number = parse_real(text());
    if (!number || !(*number >= least && *number <= most)) {
        fail(fmt::format("expected a number from {:g} to {:g}", least, most));
    }
    return *number;
}

void JsonValue::fail(const std::string& message) const {
    file_->fail(offset(), key().empty() ? message : key() + ": " + message);
}

std::vector<JsonValue> JsonValue::children() const {
    std::vector<JsonValue> all;
    const JsonPlace* place = place_ + 1;
    for (auto child = json_->begin(); json_->is_structured() && child != json_->end(); ++child) {
        all.push_back({*file_, is_object() ? child.key() : std::string_view(), *child, *place});
        place += place->values;
    }
    return all;
}

std::vector<JsonValue> JsonValue::items() const {
    if (!is_list()) {
        fail("expected a list");
    }
    return children();
}

std::vector<JsonValue> JsonValue::members() const {
    if (!is_object()) {
        fail("expected an object");
    }
    return children();
}

}  // namespace assay::formats
