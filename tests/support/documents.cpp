#include "assay/tests/support/documents.hpp"

#include <nlohmann/json.hpp>

#include <cstdlib>
#include <stdexcept>

#include "assay/tests/support/child.hpp"

namespace assay::test {

using Json = nlohmann::ordered_json;

struct JsonDocument::Node {
    std::shared_ptr<const Json> document;
    const Json* json;
};

JsonDocument::JsonDocument(const std::string& text) {
    const auto document = std::make_shared<const Json>(Json::parse(text));
    node_ = std::make_shared<const Node>(Node{document, document.get()});
}

JsonDocument JsonDocument::operator[](const std::string& key) const {
    return JsonDocument(std::make_shared<const Node>(Node{node_->document, &node_->json->at(key)}));
}

JsonDocument JsonDocument::operator[](int index) const {
    return JsonDocument(std::make_shared<const Node>(Node{node_->document, &node_->json->at(index)}));
}

std::vector<std::string> JsonDocument::keys() const {
    std::vector<std::string> all;
    for (const auto& item : node_->json->items()) {
        all.push_back(item.key());
    }
    return all;
}

size_t JsonDocument::size() const {
    return node_->json->size();
}

std::string JsonDocument::string() const {
    return node_->json->get<std::string>();
}

double JsonDocument::number() const {
    return node_->json->get<double>();
}

std::string JsonDocument::dump() const {
    return node_->json->dump();
}

JunitDocument::JunitDocument(std::string text) : text_(std::move(text)) {
    if (const char* schema = std::getenv("ASSAY_JUNIT_SCHEMA")) {
        xmllint({"--noout", "--schema", schema});
    } else {
        xmllint({"--noout"});
    }
}

std::string JunitDocument::operator()(const std::string& xpath) const {
    // Some versions of xmllint add a newline.
    std::string value = xmllint({"--xpath", "concat(" + xpath + ", '$')"});
    return value.erase(value.rfind('$'));
}

std::string JunitDocument::xmllint(std::vector<std::string> arguments) const {
    const ScratchFolder folder;
    arguments.insert(arguments.begin(), "xmllint");
    arguments.push_back(folder.write("junit.xml", text_));
    const Ending ending = run_to_end(arguments);
    if (ending.exit_code != 0) {
        throw std::runtime_error(ending.err);
    }
    return ending.out;
}

}  // namespace assay::test
