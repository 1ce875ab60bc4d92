// Reading reports with parsers that are not ours.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace assay::test {

/// Keeps nlohmann/json, which is slow to compile, out of the tests. Throws if the text is not JSON.
class JsonDocument {
public:
    explicit JsonDocument(const std::string& text);

    JsonDocument operator[](const std::string& key) const;
    JsonDocument operator[](int index) const;
    /// In the order of the document.
    std::vector<std::string> keys() const;
    size_t size() const;

    std::string string() const;
    double number() const;
    /// As compact JSON.
    std::string dump() const;

private:
    struct Node;
    explicit JsonDocument(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

    std::shared_ptr<const Node> node_;
};

/// Throws if the text is not well formed, or not valid against the schema that ASSAY_JUNIT_SCHEMA may name.
class JunitDocument {
public:
    explicit JunitDocument(std::string text);

    /// The value of an XPath expression, as a string.
    std::string operator()(const std::string& xpath) const;

private:
    std::string xmllint(std::vector<std::string> arguments) const;

    std::string text_;
};

}  // namespace assay::test
