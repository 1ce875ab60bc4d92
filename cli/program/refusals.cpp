#include "assay/cli/program/refusals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "assay/cli/program/values.hpp"

namespace assay::cli {
namespace {

/// The flags of arm_compute_validation that assay does not take, with what to do instead.
const std::map<std::string, std::string>& acl_flags() {
    constexpr const char* no_assets = "inputs come from --seed, and there are no assets";
    constexpr const char* no_tuner = "kernels are not tuned";
    static const std::map<std::string, std::string> flags{
        {"--assets", no_assets},
        {"--enable-tuner", no_tuner},
        {"--error-on-missing-assets", no_assets},
        {"--mlgo-file", no_tuner},
        {"--pretty-console", "leave out --log-file, and use --json-file or --pretty-file"},
        {"--print-iterations", "--instruments gives the time of each iteration"},
        {"--test-instruments", "run one case with --instruments"},
        {"--throw-errors", "use --in-process under a debugger"},
        {"--tuner-file", no_tuner},
        {"--tuner-mode", no_tuner},
    };
    return flags;
}

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

/// The option that `flag` abbreviates or misspells, or nothing.
std::string nearest_option(const std::string& flag, const Options& options) {
    std::string nearest;
    size_t least = 3;
    for (const Option& option : options.all()) {
        const bool abbreviates = flag.size() > 4 && option.name.starts_with(flag);
        const size_t distance = abbreviates ? 1 : edit_distance(flag, option.name);
        if (distance < least && option.name.starts_with("--")) {
            least = distance;
            nearest = option.name;
        }
    }
    return nearest;
}

std::vector<std::string> commands_that_take(const std::string& flag) {
    std::vector<std::string> names;
    for (const CommandInfo& info : commands()) {
        const std::unique_ptr<Command> command = info.create();
        Options options;
        command->declare(options);
        if (std::any_of(options.all().begin(), options.all().end(),
                        [&](const Option& option) { return option.name == flag; })) {
            names.push_back("'assay " + info.name + "'");
        }
    }
    return names;
}

}  // namespace

std::string refuse_command(const std::string& word) {
    std::vector<std::string> names;
    for (const CommandInfo& info : commands()) {
        names.push_back(info.name);
    }
    return fmt::format("unknown command '{}': expected {}", word, one_of(names));
}

std::string refuse_argument(const std::string& argument, const CommandInfo& command, const Options& options) {
    const std::string see_help = fmt::format("see 'assay {} --help'", command.name);
    if (!argument.starts_with('-')) {
        return fmt::format(
            "unexpected argument '{}': {}", argument,
            find_command(argument) != nullptr ? "a command comes before all options" : see_help);
    }
    const std::string flag = argument.substr(0, argument.find('='));
    const std::string positive = flag.starts_with("--no-") ? "--" + flag.substr(5) : flag;
    if (const auto acl = acl_flags().find(positive); acl != acl_flags().end()) {
        return fmt::format("{} is a flag of arm_compute_validation that assay does not take: {}", flag,
                           acl->second);
    }
    if (flag == "--mode" && command.name == "qualify") {
        return "a qualification has no --mode: use --level quick, standard or exhaustive";
    }
    if (const std::vector<std::string> others = commands_that_take(flag); !others.empty()) {
        return fmt::format("{} is an option of {}, not of 'assay {}'", flag, one_of(others), command.name);
    }
    const std::string nearest = nearest_option(flag, options);
    return fmt::format("unknown option {}: {}", flag,
                       nearest.empty() ? see_help : "did you mean " + nearest + "?");
}

}  // namespace assay::cli
