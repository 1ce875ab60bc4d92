#include "assay/formats/text/json_tree.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace assay::formats {
namespace {

using Json = nlohmann::json;
using Kind = JsonNode::Kind;

/// Without the library's own prefix and place, and without its echo of the input, which has no bound.
std::string cause_in(const std::string& message) {
    const size_t dash = message.find(" - ");
    const std::string cause = message.substr(dash != std::string::npos ? dash + 3 : message.find("] ") + 2);
    return cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
}

/// The library tells no places, so each token is taken to begin after the filler that follows the last one.
class TreeBuilder : public nlohmann::json_sax<Json> {
public:
    explicit TreeBuilder(const TextFile& file) : file_(file), in_(file.text()) {}

    JsonNode build() {
        Json::sax_parse(in_, this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
        return std::move(open_.front().children.front());
    }

    bool null() override { return add(Kind::scalar, token("")); }
    bool boolean(bool value) override { return add(Kind::scalar, token(value ? "true" : "false")); }
    bool number_integer(int64_t /*value*/) override { return add_number(); }
    bool number_unsigned(uint64_t /*value*/) override { return add_number(); }
    bool number_float(double /*value*/, const std::string& /*text*/) override { return add_number(); }
    bool string(std::string& value) override { return add(Kind::scalar, token(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return add(Kind::object, token("")); }
    bool start_array(size_t /*size*/) override { return add(Kind::list, token("")); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        key_ = token(name);
        return true;
    }

    bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
        const std::string& text = file_.text();
        const size_t start = next_token();
        const size_t last = text.find_last_not_of(" \t\n", start - 1);
        if (start < text.size() && (text[start] == ']' || text[start] == '}') && text[last] == ',') {
            file_.fail(last, "not valid JSON: remove this comma after the last item");
        }
        const std::string cause = cause_in(error.what());
        file_.fail(std::min(start, position - 1),
                   "not valid JSON: " + (cause == "invalid literal"
                                             ? "expected text in double quotes, a number, true, false or null"
                                             : cause));
    }

private:
    size_t next_token() const {
        const std::string& text = file_.text();
        size_t at = text.find_first_not_of(" \t\n,:", end_);
        while (at != std::string::npos && text[at] == '/') {
            const std::string_view ending = text[at + 1] == '*' ? "*/" : "\n";
            const size_t stop = text.find(ending, at + 2);
            if (stop == std::string::npos) {
                break;
            }
            at = text.find_first_not_of(" \t\n,:", stop + ending.size());
        }
        return std::min(at, text.size());
    }

    Field token(std::string text) {
        Field field{std::move(text), next_token()};
        end_ = static_cast<size_t>(in_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        return field;
    }

    /// The parser has read beyond a number's end.
    bool add_number() {
        const size_t start = next_token();
        end_ = file_.text().find_first_not_of("0123456789+-.eE", start);
        return add(Kind::scalar, {file_.text().substr(start, end_ - start), start});
    }

    bool add(Kind kind, Field value) {
        if (++count_ > most_json_values) {
            file_.fail(value.offset, fmt::format("JSON may hold at most {} values", most_json_values));
        }
        if (kind != Kind::scalar && open_.size() > deepest_json) {
            file_.fail(value.offset, fmt::format("JSON may be nested at most {} deep", deepest_json));
        }
        (kind == Kind::scalar ? open_.back().children : open_)
            .push_back({kind, std::exchange(key_, {}), std::move(value)});
        return true;
    }

    bool close() {
        token("");
        open_[open_.size() - 2].children.push_back(std::move(open_.back()));
        open_.pop_back();
        return true;
    }

    const TextFile& file_;
    std::istringstream in_;
    /// The lists and objects that have begun, inside one that will hold the root.
    std::vector<JsonNode> open_{1};
    Field key_;
    /// Of the last token.
    size_t end_ = 0;
    size_t count_ = 0;
};

}  // namespace

JsonNode read_json(const TextFile& file) {
    return TreeBuilder(file).build();
}

}  // namespace assay::formats
