// The only file that includes CLI11, which is slow to compile.
#include "assay/cli/program/parser.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "assay/framework/core/out_of_memory.hpp"
#include "assay/framework/results/wording.hpp"

namespace assay::cli {
namespace {

constexpr size_t widest_value_quoted = 100;

CLI::Option* declare(CLI::App& app, const Option& option) {
    if (option.kind == Option::Kind::flag) {
        return app.add_flag(fmt::format("{},!--no-{}", option.name, option.name.substr(2)))->take_all();
    }
    CLI::Option* declared = app.add_option(option.name)->take_all();
    if (option.kind == Option::Kind::positionals) {
        return declared->expected(1, -1)->allow_extra_args();
    }
    return declared;
}

/// CLI11 takes the next argument as the value of `--name=`, and a flag as the value of one that has none.
std::vector<std::string> with_values_apart(const Options& options,
                                           const std::vector<std::string>& arguments) {
    const auto find = [&](const std::string& argument) -> const Option* {
        const std::string name = argument.substr(0, argument.find('='));
        const auto found =
            std::find_if(options.all().begin(), options.all().end(),
                         [&](const Option& option) { return option.name == name && name.starts_with("--"); });
        return found == options.all().end() ? nullptr : &*found;
    };
    std::vector<std::string> apart;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Option* option = find(arguments[i]);
        if (option == nullptr || option->kind == Option::Kind::flag) {
            apart.push_back(arguments[i]);
        } else if (arguments[i] != option->name) {
            apart.insert(apart.end(), {option->name, arguments[i].substr(option->name.size() + 1)});
        } else if (option->kind == Option::Kind::optional_value) {
            const bool is_given = i + 1 < arguments.size() && !arguments[i + 1].starts_with('-');
            apart.insert(apart.end(), {option->name, is_given ? arguments[++i] : ""});
        } else if (i + 1 < arguments.size() && find(arguments[i + 1]) == nullptr) {
            apart.insert(apart.end(), {option->name, arguments[++i]});
        } else {
            throw InputError(fmt::format("{0} needs a value: {0} {1}", option->name, option->value_name));
        }
    }
    return apart;
}

void deliver(const Option& option, const std::vector<std::string>& values) {
    if (values.empty() && !option.name.starts_with("--")) {
        throw InputError(fmt::format("{} is missing: {}", option.name, option.help));
    }
    for (const std::string& value : values) {
        try {
            option.take(value);
        } catch (const std::exception& error) {
            const std::string quoted = report::shorten(report::one_line(value), widest_value_quoted);
            throw InputError(fmt::format("{} '{}': {}", option.name, quoted, reason_of(error)));
        }
    }
}

}  // namespace

void parse_arguments(const Options& options, const std::vector<std::string>& arguments) {
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    std::vector<const CLI::Option*> declared;
    for (const Option& option : options.all()) {
        declared.push_back(declare(app, option));
    }

    std::vector<std::string> reversed = with_values_apart(options, arguments);
    std::reverse(reversed.begin(), reversed.end());
    try {
        app.parse(reversed);
    } catch (const CLI::ParseError& error) {
        throw InputError(error.what());
    }
    for (const std::string& extra : app.remaining()) {
        if (extra != "--") {
            throw UnexpectedArgument(extra);
        }
    }
    for (size_t i = 0; i < declared.size(); ++i) {
        deliver(options.all()[i], declared[i]->results());
    }
}

}  // namespace assay::cli
