#pragma once

#include <any>
#include <concepts>
#include <sstream>
#include <string>

#include "assay/framework/numeric/formats.hpp"
#include "assay/framework/numeric/shape.hpp"

namespace assay {

/// The value of one parameter. It is its text, so that a row from a suite, a name or a file is the same row.
/// A value of any other printable type keeps the object beside the text.
class Value {
public:
    Value(bool flag) : text_(flag ? "true" : "false") {}
    template <std::integral Integer>
    Value(Integer number) : text_(std::to_string(number)) {}
    Value(float number);
    Value(double number);
    Value(const char* word) : text_(word) {}
    Value(std::string word) : text_(std::move(word)) {}
    Value(const Shape& shape) : text_(to_string(shape)) {}
    Value(DataType type) : text_(to_string(type)) {}

    template <class T>
    static Value printed(const T& object) {
        std::ostringstream text;
        text << object;
        Value value(text.str());
        value.object_ = object;
        return value;
    }

    const std::string& text() const { return text_; }

    /// Each throws InputError if the text is no such thing.
    bool flag() const;
    int64_t integer() const;
    double real() const;
    Shape shape() const;
    DataType type() const;
    /// Throws std::bad_any_cast unless the value was made by `printed` from a T.
    template <class T>
    const T& object() const {
        return std::any_cast<const T&>(object_);
    }

    bool operator==(const Value& other) const { return text_ == other.text_; }

private:
    std::string text_;
    std::any object_;
};

}  // namespace assay
