#include "assay/report/json/json_parser.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <istream>

#include "assay/formats/text/json_tree.hpp"
#include "assay/framework/core/error.hpp"

namespace assay::report {
namespace {

/// The library's own builder copies an object whenever that grows, and searches all of it for each key.
class TreeBuilder final : public nlohmann::json_sax<Json> {
public:
    explicit TreeBuilder(const Section& section) : section_(section) {}

    template <class Input>
    Json build(Input& input) {
        Json::sax_parse(input, this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
        return std::move(root_);
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(int64_t value) override { return add(value); }
    bool number_unsigned(uint64_t value) override { return add(value); }
    bool number_float(double value, const std::string& /*text*/) override { return add(value); }
    bool string(std::string& value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return open(Json::value_t::object); }
    bool start_array(size_t /*size*/) override { return open(Json::value_t::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    /// As in other readers, the last of two equal keys counts, unless the object is larger than any of ours.
    bool key(std::string& name) override {
        if (open_.size() == 1) {
            is_in_section_ = section_.take && name == section_.key;
        }
        Json::object_t& members = open_.back()->get_ref<Json::object_t&>();
        members.reserve(usual_members);
        const auto end = members.begin() + std::min(std::ssize(members), most_searched);
        const auto found =
            std::find_if(members.begin(), end, [&](const auto& member) { return member.first == name; });
        member_ = found != end ? &found->second : &members.emplace_back(name, nullptr).second;
        return true;
    }

    bool parse_error(size_t /*position*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        const std::string message = error.what();
        throw NoJson(message.substr(message.find(' ') + 1));
    }

private:
    static constexpr ptrdiff_t most_searched = 64;

    Json& place() {
        return open_.empty() ? root_ : open_.back()->is_array() ? open_.back()->emplace_back() : *member_;
    }

    bool add(Json value) {
        place() = std::move(value);
        return end_value();
    }

    bool open(Json::value_t kind) {
        if (open_.size() == formats::deepest_json) {
            throw InputError(fmt::format("JSON may be nested at most {} deep", formats::deepest_json));
        }
        open_.push_back(&(place() = Json(kind)));
        return true;
    }

    bool close() {
        open_.pop_back();
        return end_value();
    }

    bool end_value() {
        if (is_in_section_ && open_.size() == 2 && open_.back()->is_object()) {
            Json::object_t& members = open_.back()->get_ref<Json::object_t&>();
            section_.take(members.back().first, members.back().second);
            members.pop_back();
        }
        return true;
    }

    const Section& section_;
    Json root_;
    /// The lists and objects that have begun and not ended. Only the last grows, so none of them moves.
    std::vector<Json*> open_;
    Json* member_ = nullptr;
    bool is_in_section_ = false;
};

}  // namespace

Json parse_json(std::istream& in, const Section& section) {
    return TreeBuilder(section).build(in);
}

Json parse_json(const std::string& text, const Section& section) {
    return TreeBuilder(section).build(text);
}

}  // namespace assay::report
