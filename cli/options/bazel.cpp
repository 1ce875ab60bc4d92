#include "assay/cli/options/bazel.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "assay/cli/options/selection_options.hpp"
#include "assay/cli/program/environment.hpp"
#include "assay/cli/program/shell.hpp"
#include "assay/cli/program/values.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/results/left_out.hpp"

namespace assay::cli {
namespace {

template <class Parse>
auto parse_variable(const char* name, const Parse& parse) {
    try {
        return parse(environment(name));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} '{}': {}", name, environment(name), error.what()));
    }
}

Shard shard_of_variables() {
    const uint64_t count = parse_variable("TEST_TOTAL_SHARDS",
                                          [](const auto& text) { return parse_whole(text, 1, most_shards); });
    return {
        parse_variable("TEST_SHARD_INDEX", [&](const auto& text) { return parse_whole(text, 0, count - 1); }),
        count};
}

}  // namespace

void follow_bazel(Criteria& criteria) {
    if (!environment("TESTBRIDGE_TEST_ONLY").empty()) {
        criteria.requirements.push_back(
            parse_variable("TESTBRIDGE_TEST_ONLY", [](const auto& text) { return Pattern(text); }));
        criteria.narrowed_by.push_back("TESTBRIDGE_TEST_ONLY=" +
                                       shell_command({environment("TESTBRIDGE_TEST_ONLY")}));
    }
    if (!environment("TEST_TOTAL_SHARDS").empty() || !environment("TEST_SHARD_INDEX").empty()) {
        const Shard shard = shard_of_variables();
        if (criteria.shard.count > 1 && criteria.shard != shard) {
            throw InputError("--shard names another shard than TEST_SHARD_INDEX and TEST_TOTAL_SHARDS do");
        }
        criteria.shard = shard;
        if (shard.count > 1) {
            criteria.narrowed_by.push_back(
                fmt::format("{}{} TEST_TOTAL_SHARDS={}", report::shard_variable, shard.index, shard.count));
        }
    }
    if (const std::string path = environment("TEST_SHARD_STATUS_FILE");
        !path.empty() && !std::ofstream(path, std::ios::app)) {
        throw InputError(
            fmt::format("TEST_SHARD_STATUS_FILE: cannot write '{}': {}", path, std::strerror(errno)));
    }
}

std::optional<std::string> bazel_report() {
    const std::string path = environment("XML_OUTPUT_FILE");
    return path.empty() ? std::nullopt : std::optional(path);
}

}  // namespace assay::cli
