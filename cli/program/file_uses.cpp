#include "assay/cli/program/file_uses.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "assay/framework/core/error.hpp"
#include "assay/report/files/report_file.hpp"

namespace assay::cli {
namespace {

/// A terminal and /dev/null keep nothing that the console could spoil. A folder stands in for a closed
/// stream.
bool is_standard_output(const std::string& path) {
    struct stat file {};
    struct stat output {};
    return stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 && !S_ISCHR(file.st_mode) &&
           !S_ISDIR(file.st_mode) && file.st_dev == output.st_dev && file.st_ino == output.st_ino;
}

}  // namespace

FileUses::FileUses(Options& options) {
    for (Option& option : options.all()) {
        if (!option.file_use.empty()) {
            option.take = [this, name = option.name, purpose = option.file_use, path_in = option.path_in,
                           take = std::move(option.take)](const std::string& value) {
                const bool is_output = purpose != input_use && is_standard_output(value);
                take(is_output ? take_standard_output() : value);
                if (!value.empty()) {
                    uses_.push_back({name, path_in != nullptr ? path_in(value) : value, purpose, is_output});
                }
            };
        }
    }
}

void FileUses::require_distinct() const {
    for (const Use& output : uses_) {
        if (output.purpose == input_use) {
            continue;
        }
        for (const Use& other : uses_) {
            // Standard output takes one output after another.
            const bool share_a_stream = output.is_standard_output && other.is_standard_output;
            if (other.purpose != output.purpose && !share_a_stream &&
                report::are_one_file(output.path, other.path)) {
                throw InputError(fmt::format("{} '{}': {} would replace {}, since {} '{}' is the same file",
                                             output.option, output.path, output.purpose, other.purpose,
                                             other.option, other.path));
            }
        }
    }
}

void FileUses::move_console() const {
    if (taken_ >= 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
}

std::string FileUses::take_standard_output() {
    if (taken_ < 0) {
        taken_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    }
    return fmt::format("/dev/fd/{}", taken_);
}

FileUses::~FileUses() {
    // What the shell sends to the same file next must come after the output.
    if (taken_ >= 0) {
        lseek(taken_, 0, SEEK_END);
    }
}

}  // namespace assay::cli
