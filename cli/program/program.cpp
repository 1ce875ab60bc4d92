#include "assay/cli/program/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "assay/cli/program/command.hpp"
#include "assay/cli/program/file_uses.hpp"
#include "assay/cli/program/help.hpp"
#include "assay/cli/program/host_backend.hpp"
#include "assay/cli/program/parser.hpp"
#include "assay/cli/program/refusals.hpp"
#include "assay/cli/program/signals.hpp"
#include "assay/framework/core/allocator.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/core/out_of_memory.hpp"

namespace assay::cli {
namespace {

using report::Verdict;

constexpr const char* default_command = "run";

bool has_flag(const std::vector<std::string>& arguments, std::string_view flag) {
    const auto end = std::find(arguments.begin(), arguments.end(), "--");
    return std::find(arguments.begin(), end, flag) != end;
}

Verdict dispatch(const Invocation& invocation, std::vector<std::string> arguments) {
    if (has_flag(arguments, "--version")) {
        std::cout << "assay " << version() << '\n';
        return Verdict::passed;
    }
    const bool named = !arguments.empty() && !arguments.front().starts_with('-');
    const std::string name = named ? arguments.front() : default_command;
    const CommandInfo* info = find_command(name);
    if (info == nullptr) {
        throw InputError(refuse_command(name));
    }
    arguments.erase(arguments.begin(), arguments.begin() + (named ? 1 : 0));

    const std::unique_ptr<Command> command = info->create();
    Options options;
    command->declare(options);
    if (has_flag(arguments, "--help") || has_flag(arguments, "-h")) {
        std::cout << (named ? "" : program_help() + "\n") << command_help(*info, options);
        return Verdict::passed;
    }
    FileUses files(options);
    try {
        parse_arguments(options, arguments);
    } catch (const UnexpectedArgument& argument) {
        throw InputError(refuse_argument(argument.what(), *info, options));
    }
    files.require_distinct();
    files.move_console();
    return command->run(invocation);
}

/// The first file that we opened would take the number of a closed stream, and get what is printed. What
/// takes it here can be neither read nor written.
void reserve_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/", O_PATH);
        }
    }
}

bool reader_has_gone() {
    pollfd output{.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0;
}

}  // namespace

std::string version() {
    return ASSAY_VERSION;
}

int run_program(int argc, const char* const* argv) {
    if (const std::optional<int> exit_code = serve_as_host(argc, argv)) {
        return *exit_code;
    }
    reserve_closed_streams();
    // A reader that leaves early, or a file that reaches its limit, must not cost the other reports.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    keep_freed_memory();

    Verdict verdict = Verdict::none;
    try {
        verdict = dispatch({argc > 0 ? argv[0] : "assay"}, {argv + std::min(argc, 1), argv + argc});
    } catch (const Interrupted&) {
        verdict = Verdict::none;
    } catch (const std::exception& error) {
        notify(reason_of(error));
    }
    const bool printed = static_cast<bool>(std::cout.flush());
    if (interrupt_signal != 0) {
        end_by_signal(interrupt_signal);
    }
    if (!printed && verdict == Verdict::passed) {
        if (reader_has_gone()) {
            end_by_signal(SIGPIPE);
        }
        notify("cannot write to standard output");
        verdict = Verdict::none;
    }
    return static_cast<int>(verdict);
}

}  // namespace assay::cli
