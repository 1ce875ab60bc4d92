#include "assay/cli/program/command.hpp"

#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "assay/framework/results/wording.hpp"

namespace assay::cli {
namespace {

std::vector<CommandInfo>& registry() {
    static std::vector<CommandInfo> all;
    return all;
}

}  // namespace

void notify(std::string_view message) {
    std::cerr << "assay: " + report::one_line(message) + "\n";
}

void add_command(CommandInfo info) {
    if (find_command(info.name) != nullptr) {
        throw std::logic_error("two commands are named " + info.name);
    }
    const auto comes_later = [&](const CommandInfo& other) { return other.name > info.name; };
    const auto place = std::find_if(registry().begin(), registry().end(), comes_later);
    registry().insert(place, std::move(info));
}

const std::vector<CommandInfo>& commands() {
    return registry();
}

const CommandInfo* find_command(const std::string& name) {
    for (const CommandInfo& info : registry()) {
        if (info.name == name) {
            return &info;
        }
    }
    return nullptr;
}

}  // namespace assay::cli
