#include "assay/framework/spec/value.hpp"

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"

namespace assay {
namespace {

template <class T>
T expect(const std::optional<T>& parsed, const std::string& text, const std::string& wanted) {
    if (!parsed) {
        throw InputError("'" + text + "' is not " + wanted);
    }
    return *parsed;
}

std::optional<bool> parse_flag(const std::string& word) {
    if (word == "true" || word == "yes" || word == "1") {
        return true;
    }
    return word == "false" || word == "no" || word == "0" ? std::optional(false) : std::nullopt;
}

}  // namespace

Value::Value(float number) : text_(shortest_text(number)) {}
Value::Value(double number) : text_(shortest_text(number)) {}

bool Value::flag() const {
    return expect(parse_flag(to_lower(text_)), text_, "true or false");
}

int64_t Value::integer() const {
    return expect(parse_integer(text_), text_, "a whole number");
}

double Value::real() const {
    return expect(parse_real(text_), text_, "a number such as 0.5");
}

Shape Value::shape() const {
    return expect(parse_shape(text_), text_, "a list of whole numbers such as 3x7x5");
}

DataType Value::type() const {
    return expect(parse_type(text_), text_, "a type such as F32, F16 or QASYMM8");
}

}  // namespace assay
