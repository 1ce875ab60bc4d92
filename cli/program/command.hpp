// The commands of the program. A new one is a file in cli/commands/ that registers itself.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "assay/cli/program/options.hpp"
#include "assay/framework/results/verdict.hpp"

namespace assay::cli {

/// What the program was started with.
struct Invocation {
    /// As it was typed, so that a printed command works from the same folder.
    std::string program;
};

class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Options& options) = 0;

    /// Called once the options are read. An exception is printed as one line, and gives exit code 2.
    virtual report::Verdict run(const Invocation& invocation) = 0;
};

/// Prints "assay: " and the message as one line on standard error.
void notify(std::string_view message);

struct CommandInfo {
    std::string name;
    /// One sentence, without its full stop.
    std::string summary;
    /// Whole command lines, for --help.
    std::vector<std::string> examples;
    std::unique_ptr<Command> (*create)() = nullptr;
};

void add_command(CommandInfo info);

/// Sorted by name.
const std::vector<CommandInfo>& commands();

/// Null if there is none.
const CommandInfo* find_command(const std::string& name);

/// `const RegisterCommand<List> list({"list", "Prints the names", {"assay list"}});` adds a command.
template <typename Type>
struct RegisterCommand {
    explicit RegisterCommand(CommandInfo info) {
        info.create = []() -> std::unique_ptr<Command> { return std::make_unique<Type>(); };
        add_command(std::move(info));
    }
};

}  // namespace assay::cli
