#include "assay/formats/text/json_parser.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <span>
#include <sstream>

#include "assay/framework/core/error.hpp"

namespace assay::formats {
namespace {

constexpr size_t deepest = 64;
constexpr size_t most_placed_values = 2'000'000;

/// The library tells no places, so each token is taken to begin after the filler that follows the last one.
class PlaceFinder {
public:
    PlaceFinder(const TextFile& file, std::istream& in, std::vector<JsonPlace>& places)
        : file_(file), in_(in), places_(places) {}

    void key() { key_offset_ = pass_token(); }

    void begin(const Json& value) {
        const size_t offset = pass_token();
        places_.push_back({key_offset_, offset});
        if (places_.size() > most_placed_values) {
            fail(fmt::format("JSON may hold at most {} values", most_placed_values));
        }
        if (value.is_structured()) {
            open_.push_back(places_.size() - 1);
        } else if (value.is_number()) {
            // The parser has read beyond its end.
            end_ = file_.text().find_first_not_of("0123456789+-.eE", offset);
        }
    }

    void close() {
        pass_token();
        places_[open_.back()].values = places_.size() - open_.back();
        open_.pop_back();
    }

    [[noreturn]] void fail(const std::string& message) const { file_.fail(places_.back().offset, message); }

    [[noreturn]] void fail_syntax(size_t position, const std::string& message) const {
        const std::string& text = file_.text();
        const size_t start = next_token();
        const size_t last = text.find_last_not_of(" \t\n", start - 1);
        if (start < text.size() && (text[start] == ']' || text[start] == '}') && text[last] == ',') {
            file_.fail(last, "not valid JSON: remove this comma after the last item");
        }
        // Without the library's own place, and without its echo of the input, which has no bound.
        const size_t dash = message.find(" - ");
        std::string cause = message.substr(dash != std::string::npos ? dash + 3 : 0);
        cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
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

    size_t pass_token() {
        const size_t start = next_token();
        end_ = static_cast<size_t>(in_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        return start;
    }

    const TextFile& file_;
    std::istream& in_;
    std::vector<JsonPlace>& places_;
    std::vector<size_t> open_;
    size_t key_offset_ = 0;
    /// Of the last token.
    size_t end_ = 0;
};

/// The library's own builder copies an object whenever that grows, and searches all of it for each key.
class TreeBuilder final : public nlohmann::json_sax<Json> {
public:
    explicit TreeBuilder(const Section& section, PlaceFinder* finder = nullptr)
        : section_(section), finder_(finder) {}

    template <class Input>
    Json build(Input& input) {
        Json::sax_parse(input, this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
        return std::move(members_.front().second);
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(int64_t value) override { return add(value); }
    bool number_unsigned(uint64_t value) override { return add(value); }
    bool number_float(double value, const std::string& /*text*/) override { return add(value); }
    bool string(std::string& value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return add(Json::value_t::object); }
    bool start_array(size_t /*size*/) override { return add(Json::value_t::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        key_ = name;
        if (finder_ != nullptr) {
            finder_->key();
        }
        return true;
    }

    bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
        std::string message = error.what();
        message.erase(0, message.find(' ') + 1);
        if (finder_ != nullptr) {
            finder_->fail_syntax(position, message);
        }
        throw NoJson(message);
    }

private:
    using Member = std::pair<std::string, Json>;

    static constexpr ptrdiff_t most_searched = 64;

    bool add(Json value) {
        const Json& added = members_.emplace_back(std::exchange(key_, {}), std::move(value)).second;
        if (finder_ != nullptr) {
            finder_->begin(added);
        }
        if (!added.is_structured()) {
            return end_value();
        }
        if (open_.size() == deepest) {
            const std::string message = fmt::format("JSON may be nested at most {} deep", deepest);
            finder_ != nullptr ? finder_->fail(message) : throw InputError(message);
        }
        open_.push_back(std::ssize(members_) - 1);
        return true;
    }

    bool close() {
        if (finder_ != nullptr) {
            finder_->close();
        }
        const auto first = members_.begin() + open_.back() + 1;
        const std::span<Member> inside(first, members_.end());
        if (Json& whole = members_[open_.back()].second; whole.is_object()) {
            whole.get_ref<Json::object_t&>().reserve(inside.size());
            for (auto& [name, value] : inside) {
                whole.get_ref<Json::object_t&>().emplace_back(std::move(name), std::move(value));
            }
        } else {
            for (Member& item : inside) {
                whole.push_back(std::move(item.second));
            }
        }
        members_.erase(first, members_.end());
        open_.pop_back();
        return end_value();
    }

    bool end_value() {
        if (finder_ != nullptr || open_.empty() || !members_[open_.back()].second.is_object()) {
            return true;
        }
        Member& last = members_.back();
        if (section_.take && open_.size() == 2 && members_[open_.back()].first == section_.key) {
            section_.take(last.first, last.second);
            members_.pop_back();
            return true;
        }
        // As in other readers, the last of two equal keys counts, unless the object is larger than any of
        // ours.
        const auto first = members_.begin() + open_.back() + 1;
        const auto end = first + std::min(members_.end() - 1 - first, most_searched);
        if (const auto same = std::ranges::find(first, end, last.first, &Member::first); same != end) {
            same->second = std::move(last.second);
            members_.pop_back();
        }
        return true;
    }

    const Section& section_;
    PlaceFinder* finder_;
    /// Each list and object that has begun and not ended, followed by the values that it has so far.
    std::vector<Member> members_;
    /// Where those lists and objects are in `members_`.
    std::vector<ptrdiff_t> open_;
    std::string key_;
};

}  // namespace

Json parse_json(std::istream& in, const Section& section) {
    return TreeBuilder(section).build(in);
}

Json parse_json(const std::string& text, const Section& section) {
    return TreeBuilder(section).build(text);
}

Json parse_json(const TextFile& file, std::vector<JsonPlace>& places) {
    std::istringstream text(file.text());
    std::istream& in = text;
    PlaceFinder finder(file, in, places);
    return TreeBuilder({}, &finder).build(in);
}

}  // namespace assay::formats
