#include "assay/cli/program/options.hpp"

#include <utility>

#include "assay/cli/program/values.hpp"

namespace assay::cli {

namespace {

template <class Flag>
Take set_flag(Flag& target) {
    return [&target](const std::string& text) {
        target = parse_choice<bool>(text, {{"true", true}, {"false", false}});
    };
}

}  // namespace

void Options::flag(std::string name, std::string help, bool& target) {
    options_.push_back(
        {Option::Kind::flag, std::move(name), "", std::move(help), heading_, set_flag(target)});
}

void Options::flag(std::string name, std::string help, std::optional<bool>& target) {
    options_.push_back(
        {Option::Kind::flag, std::move(name), "", std::move(help), heading_, set_flag(target)});
}

void Options::value(std::string name, std::string value_name, std::string help, Take take) {
    options_.push_back({Option::Kind::value, std::move(name), std::move(value_name), std::move(help),
                        heading_, std::move(take)});
}

void Options::optional_value(std::string name, const std::string& value_name, std::string help, Take take) {
    value(std::move(name), "[" + value_name + "]", std::move(help), std::move(take));
    options_.back().kind = Option::Kind::optional_value;
}

void Options::positional(std::string name, std::string help, Take take) {
    options_.push_back(
        {Option::Kind::positional, std::move(name), "", std::move(help), "Arguments", std::move(take)});
}

void Options::positionals(std::string name, std::string help, Take take) {
    positional(std::move(name), std::move(help), std::move(take));
    options_.back().kind = Option::Kind::positionals;
}

}  // namespace assay::cli
