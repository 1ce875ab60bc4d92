// How a command says which options it takes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace assay::cli {

/// Receives an option's value. To refuse it, throw with the reason: the option and the value are put in
/// front.
using Take = std::function<void(const std::string&)>;

inline constexpr std::string_view input_use = "an input";

struct Option {
    enum class Kind { flag, value, optional_value, positional, positionals };

    Kind kind = Kind::flag;
    /// "--jobs", or "FILE" for a positional.
    std::string name;
    /// "N" in "--jobs N".
    std::string value_name;
    std::string help;
    std::string heading;
    /// Called for each occurrence, in order. A flag's value is "true" or "false".
    Take take;
    /// What the value is, if it names a file. Options may name the same file only if they agree in this.
    std::string file_use;
    /// Finds the file's path in the value. Null if the value is just that.
    std::string (*path_in)(const std::string& value) = nullptr;
};

/// Whatever the options refer to must outlive the parsing.
class Options {
public:
    /// The options that follow stand under this heading in --help.
    void heading(std::string text) { heading_ = std::move(text); }

    /// Declares `--name` and `--no-name`. The last one given wins.
    void flag(std::string name, std::string help, bool& target);
    void flag(std::string name, std::string help, std::optional<bool>& target);

    /// Declares `--name VALUE` and `--name=VALUE`, which may be repeated.
    void value(std::string name, std::string value_name, std::string help, Take take);

    /// The same for a value that may be left out, and is then empty.
    void optional_value(std::string name, const std::string& value_name, std::string help, Take take);

    /// Declares a required argument without a flag.
    void positional(std::string name, std::string help, Take take);

    /// Declares one or more of them, after all others.
    void positionals(std::string name, std::string help, Take take);

    /// Says that the option declared last names a file which the command reads, so that no output replaces
    /// it. A value that holds more than the path needs `path_in`.
    void reads(std::string (*path_in)(const std::string& value) = nullptr) {
        options_.back().file_use = input_use;
        options_.back().path_in = path_in;
    }
    /// Says that it names a file which the command writes. `what` is for messages: "the JSON report".
    void writes(std::string what) { options_.back().file_use = std::move(what); }

    /// Declares an option that was taken from other options.
    void add(Option option) { options_.push_back(std::move(option)); }

    const std::vector<Option>& all() const { return options_; }
    std::vector<Option>& all() { return options_; }

private:
    std::string heading_ = "Options";
    std::vector<Option> options_;
};

/// Keeps the last value given. `target` is a string or an optional one.
template <typename Text>
Take store(Text& target) {
    return [&target](const std::string& value) { target = value; };
}

/// Keeps every value given.
inline Take append(std::vector<std::string>& target) {
    return [&target](const std::string& value) { target.push_back(value); };
}

}  // namespace assay::cli
