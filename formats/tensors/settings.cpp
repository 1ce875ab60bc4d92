#include "assay/formats/tensors/settings.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "assay/formats/tensors/tensor_file.hpp"
#include "assay/formats/tensors/tensor_source.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"

namespace assay::formats {
namespace {

constexpr std::array keys{"name", "type", "shape", "scale", "scales", "zero", "axis"};

/// A comma that no KEY= follows belongs to the value before it.
std::map<std::string, std::string> values_in(std::string_view text) {
    std::map<std::string, std::string> values;
    std::string* last = nullptr;
    for (const std::string& part : split(text, ',')) {
        const std::string key = part.substr(0, part.find('='));
        if (key == part && last != nullptr) {
            *last += "," + part;
        } else if (key == part || std::ranges::find(keys, key) == keys.end()) {
            throw InputError(fmt::format("'{}' is no setting; expected {}=", part, fmt::join(keys, "=, ")));
        } else if (values.contains(key)) {
            throw InputError(key + "= is given twice");
        } else {
            last = &(values[key] = part.substr(key.size() + 1));
        }
    }
    return values;
}

std::string type_names() {
    std::vector<std::string> names;
    names.reserve(formats_table.size());
    for (const TypeInfo& each : formats_table) {
        names.emplace_back(each.name);
    }
    return join(names, ", ");
}

std::optional<Shape> parse_sizes(std::string_view text) {
    const std::optional<Shape> shape = parse_shape(text);
    const auto is_negative = [](int64_t size) { return size < 0; };
    return shape && shape->size() <= most_axes && std::ranges::none_of(*shape, is_negative) ? shape
                                                                                            : std::nullopt;
}

void take(Settings& settings, const std::string& key, const std::string& text) {
    const auto required = [&](const auto& parsed, const std::string& expected) {
        if (!parsed) {
            throw InputError(fmt::format("{}={}: expected {}", key, text, expected));
        }
        return *parsed;
    };
    if (key == "name" || key == "scales") {
        (key == "name" ? settings.name : settings.scales_source) = text;
    } else if (key == "type") {
        settings.type = required(parse_format(text), "one of " + type_names());
    } else if (key == "shape") {
        settings.shape =
            required(parse_sizes(text), fmt::format("at most {} sizes, as in 2x3, or scalar", most_axes));
    } else if (key == "scale") {
        for (const std::string& scale : split(text, ',')) {
            settings.scales.push_back(required(parse_real(scale), "numbers between commas"));
        }
    } else {
        (key == "zero" ? settings.zero_point : settings.axis) =
            required(parse_integer(text), "a whole number");
    }
}

}  // namespace

// The longest beginning that names a file counts, so no name needs escaping.
std::string file_of(const std::string& source) {
    for (size_t end = source.size(); end != 0 && end != std::string::npos; end = source.rfind(',', end - 1)) {
        std::error_code error;
        const std::filesystem::file_status status = std::filesystem::status(source.substr(0, end), error);
        if (std::filesystem::exists(status) && !std::filesystem::is_directory(status)) {
            return source.substr(0, end);
        }
    }
    size_t end = source.size();
    for (const char* key : keys) {
        end = std::min(end, source.find(fmt::format(",{}=", key)));
    }
    return source.substr(0, end);
}

Settings::Settings(const std::string& source) : file(file_of(source)) {
    if (file == source) {
        return;
    }
    try {
        for (const auto& [key, text] : values_in(source.substr(file.size() + 1))) {
            take(*this, key, text);
        }
        if (!scales.empty() && scales_source) {
            throw InputError("give either scale= or scales=");
        }
    } catch (const InputError& error) {
        throw InputError(file + ": " + error.what());
    }
}

}  // namespace assay::formats
