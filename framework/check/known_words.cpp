#include "assay/framework/check/known_words.hpp"

#include <algorithm>

#include "assay/framework/core/text.hpp"

namespace assay {
namespace {

struct Word {
    std::string text;
    std::function<bool(const Call&)> is_needed_by;
};

/// A new type has its word through the table of formats. A new feature gets a line here.
const std::vector<Word>& all_words() {
    static const std::vector<Word> words = [] {
        std::vector<Word> all;
        for (const TypeInfo& format : all_types()) {
            if (format.reach == TypeInfo::backends_that_know_it) {
                all.push_back({std::string(format.name), [type = format.type](const Call& call) {
                                   return std::ranges::count(call.operands, type, &Operand::type) > 0;
                               }});
            }
        }
        return all;
    }();
    return words;
}

std::optional<std::string> unless_known(const std::string& word, const DeviceInfo& device) {
    std::string known = to_lower(device.knows);
    std::ranges::replace(known, ',', ' ');
    return std::ranges::count(split(known, ' '), to_lower(word)) == 0 ? std::optional(word) : std::nullopt;
}

}  // namespace

std::optional<std::string> unknown_word(const Call& call, const DeviceInfo& device) {
    for (const Word& word : all_words()) {
        if (word.is_needed_by(call) && unless_known(word.text, device)) {
            return word.text;
        }
    }
    return std::nullopt;
}

std::optional<std::string> unknown_word(DataType type, const DeviceInfo& device) {
    return info(type).reach == TypeInfo::every_backend ? std::nullopt : unless_known(to_string(type), device);
}

void skip_for_unknown(const std::string& word, CheckResult& result) {
    result.skip(std::string(not_known_to_backend) + word);
    result.unknown_word = word;
}

std::string every_word() {
    std::vector<std::string> texts(all_words().size());
    std::ranges::transform(all_words(), texts.begin(), &Word::text);
    return join(texts, " ");
}

}  // namespace assay
