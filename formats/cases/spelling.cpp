#include "assay/formats/cases/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/suite/call_builder.hpp"
#include "assay/framework/suite/tensor_change.hpp"

namespace assay::formats {
namespace {

/// Refuses 1,200 and its like, where the mark may be one of decimals or of thousands.
void refuse_grouping(const std::string& column, std::string_view text, std::string_view marks) {
    const std::string_view digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    const size_t mark = digits.find_first_not_of("0123456789");
    if (mark >= 1 && mark <= 3 && digits.size() == mark + 4 && digits.front() != '0' &&
        marks.find(digits[mark]) != std::string_view::npos && digits.find_last_not_of("0123456789") == mark) {
        throw InputError(
            fmt::format("{}: in '{}' the '{}' may mark decimals or thousands; write no mark between "
                        "thousands, and a point only before a fraction",
                        column, text, digits[mark]));
    }
}

/// A text that is no number stays as it is.
std::string with_decimal_point(std::string_view text) {
    std::string changed(text);
    std::replace(changed.begin(), changed.end(), ',', '.');
    return parse_real(changed) ? changed : std::string(text);
}

/// 16, 16.0, 16,0 or 1.6e1.
std::optional<int64_t> read_whole(const std::string& column, std::string_view text) {
    refuse_grouping(column, text, ".,");
    const std::optional<double> number = parse_real(with_decimal_point(text));
    if (number && std::abs(*number) < 0x1p53 && *number == std::floor(*number)) {
        return static_cast<int64_t>(*number);
    }
    return std::nullopt;
}

bool is_bracketed(std::string_view text) {
    return (text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')'));
}

/// A text that is no list is left for the parameter to refuse.
Value plain_list(const std::string& column, const std::string& text) {
    std::vector<std::string> parts{text};
    if (is_bracketed(text)) {
        parts = split(text.substr(1, text.size() - 2), ',');
        if (trim(parts.back()).empty()) {
            parts.pop_back();
        }
    } else if (text.find(',') != std::string::npos) {
        return text;
    }
    Shape list;
    for (const std::string& part : parts) {
        const std::optional<int64_t> number = read_whole(column, trim(part));
        if (!number) {
            return text;
        }
        list.push_back(*number);
    }
    return list;
}

Value plain_value(const Parameter& parameter, const std::string& text) {
    using enum Parameter::Kind;
    if (parameter.kind == shape || parameter.kind == integers) {
        return plain_list(parameter.name, text);
    }
    if (is_bracketed(text)) {
        throw InputError(
            fmt::format("{}: expected one value, not the list {}; for several cases, write several "
                        "rows or use \"make\"",
                        parameter.name, text));
    }
    if (parameter.kind == real) {
        refuse_grouping(parameter.name, text, ",");
        return with_decimal_point(text);
    }
    const bool counts = parameter.kind == integer || parameter.kind == size || parameter.kind == flag;
    const std::optional<int64_t> number = counts ? read_whole(parameter.name, text) : std::nullopt;
    if (counts && !number && text.find(' ') != std::string::npos) {
        throw InputError(fmt::format("{}: '{}' is not one value without spaces", parameter.name, text));
    }
    return number ? Value(*number) : Value(text);
}

}  // namespace

Value read_value(const Parameter& parameter, const std::string& text) {
    return parameter.canonical(plain_value(parameter, text));
}

Value read_change(const std::string& column, const std::string& text) {
    return canonical_change(column, column.ends_with(".shape") ? plain_list(column, text) : Value(text));
}

}  // namespace assay::formats
