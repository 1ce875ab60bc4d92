#include "assay/framework/spec/profile.hpp"

#include <algorithm>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/spec/parameter.hpp"

namespace assay {
namespace {

struct BuiltIn {
    std::string_view name;
    /// As a user would write it.
    std::string_view definition;
};

// docs/profiles.md derives each figure from its specification.
constexpr std::array<BuiltIn, 6> built_in{{
    {"ieee", "rsqrt=2 exp=4 expm1=4 log=4 log1p=4 tanh=5 erf=16 pow=16 sin=4"},
    {"arm", "ieee"},
    {"arm-fp16", "arm f16_accumulator=F16"},
    {"opencl", "ieee f32_subnormals=flushed div=3 sqrt=3 exp=3 expm1=3 log=3 log1p=2"},
    {"gles",
     "ieee rounding=open f32_subnormals=flushed f16_subnormals=flushed non_finite=open div=2.5 sqrt=8.5 "
     "exp=3 exp.per_x=2 expm1=3 expm1.per_x=2 expm1.abs=7.16e-7 log=3 log.abs=4.77e-7 log1p=3 "
     "log1p.abs=5.97e-7 "
     "tanh=8 tanh.abs=9.54e-7 erf.abs=9.54e-7 sin.abs=4.89e-4"},
    {"fast",
     "gles f32_factor_bits=8 f16_accumulator=F16 f16_arithmetic=F16 rounding=nearest sqrt=6.5 "
     "deterministic=false "
     "requantize_error=1 winograd=true"},
}};

constexpr std::array<std::string_view, math_count> math_names{"div",   "sqrt", "rsqrt", "exp", "expm1", "log",
                                                              "log1p", "tanh", "erf",   "pow", "sin"};

struct Change {
    std::string key;
    Value value;

    /// Whether the value is the second of two words.
    bool is_second(const std::string& first, const std::string& second) const {
        return Parameter::word(key, {first, second}).canonical(value).text() == second;
    }
    double number(double lowest, double highest) const {
        const std::optional<double> parsed = parse_real(value.text());
        if (!parsed || !(*parsed >= lowest && *parsed <= highest)) {
            throw InputError(key + ": '" + value.text() + "' is not a number from " + shortest_text(lowest) +
                             " to " + shortest_text(highest));
        }
        return *parsed;
    }
};

bool change_accuracy(Profile& profile, const Change& change) {
    const std::string function = change.key.substr(0, change.key.find('.'));
    const auto* found = std::find(math_names.begin(), math_names.end(), function);
    if (found == math_names.end()) {
        return false;
    }
    Accuracy& accuracy = profile.math[found - math_names.begin()];
    if (change.key == function) {
        accuracy.ulps = change.number(0.5, 0x1p24);
    } else if (change.key == function + ".per_x") {
        accuracy.ulps_per_x = change.number(0, 0x1p24);
    } else if (change.key == function + ".abs") {
        accuracy.absolute = change.number(0, 1);
    } else {
        return false;
    }
    return true;
}

/// For keys such as f16_accumulator.
bool change_format(Profile& profile, const Change& change) {
    const size_t cut = std::min(change.key.rfind("_factor_bits"), change.key.rfind('_'));
    const std::optional<DataType> type = parse_type(change.key.substr(0, cut));
    if (cut == std::string::npos || !type || !is_float(*type)) {
        return false;
    }
    FormatRules& rules = profile.rules(*type);
    const std::string setting = change.key.substr(cut + 1);
    if (is_narrow(*type) && (setting == "accumulator" || setting == "arithmetic")) {
        (setting == "accumulator" ? rules.accumulator : rules.arithmetic) =
            change.is_second("F32", to_string(*type)) ? *type : f32;
    } else if (!is_narrow(*type) && setting == "factor_bits") {
        rules.factor_bits = static_cast<int>(change.number(8, format_of(*type).bits));
    } else if (setting == "subnormals") {
        rules.flushes = change.is_second("kept", "flushed");
    } else {
        return false;
    }
    return true;
}

void apply(Profile& profile, const Change& change) {
    const std::string& key = change.key;
    if (key == "winograd") {
        profile.allows_winograd = change.is_second("false", "true");
    } else if (key == "rounding") {
        profile.rounds_to_nearest = change.is_second("open", "nearest");
    } else if (key == "non_finite") {
        profile.keeps_non_finite = change.is_second("open", "kept");
    } else if (key == "deterministic") {
        profile.deterministic = change.is_second("false", "true");
    } else if (key == "requantize_error") {
        profile.requantize_error = change.number(0, 255);
    } else if (key == "requantize_bias") {
        profile.requantize_bias = change.number(0, 255);
    } else if (!change_format(profile, change) && !change_accuracy(profile, change)) {
        throw InputError("there is no setting '" + key + "'; docs/profiles.md lists them");
    }
}

void apply_words(Profile& profile, std::string_view text) {
    for (const std::string& word : split(to_lower(text), ' ')) {
        const size_t equals = word.find('=');
        const auto* base = std::find_if(built_in.begin(), built_in.end(),
                                        [&](const BuiltIn& each) { return each.name == word; });
        if (equals != std::string::npos) {
            apply(profile, {word.substr(0, equals), word.substr(equals + 1)});
        } else if (base != built_in.end()) {
            apply_words(profile, base->definition);
        } else if (!word.empty()) {
            throw InputError("'" + word + "' is not one of " + join(Profile::built_in_names(), ", "));
        }
    }
}

}  // namespace

Profile Profile::parse(std::string_view text) {
    Profile profile;
    profile.text = trim(text);
    try {
        apply_words(profile, built_in.front().name);
        apply_words(profile, profile.text);
    } catch (const InputError& error) {
        throw InputError("precision profile '" + profile.text + "': " + error.what());
    }
    return profile;
}

std::vector<std::string> Profile::built_in_names() {
    std::vector<std::string> names(built_in.size());
    std::transform(built_in.begin(), built_in.end(), names.begin(),
                   [](const BuiltIn& each) { return each.name; });
    return names;
}

}  // namespace assay
