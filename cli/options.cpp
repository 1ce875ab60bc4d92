#include "assay/cli/options.hpp"

#include <utility>

#include "assay/cli/values.hpp"

namespace assay::cli {

void Options::flag(std::string name, std::string help, bool& target) {
    const auto take = [&target](const std::string& text) {
        target = parse_choice<bool>(text, {{"true", true}, {"false", false}});
    };
    options_.push_back({Option::Kind::flag, std::move(name), "", std::move(help), heading_, take});
}

void Options::value(std::string name, std::string value_name, std::string help, Take take) {
    options_.push_back({Option::Kind::value, std::move(name), std::move(value_name), std::move(help),
                        heading_, std::move(take)});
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
