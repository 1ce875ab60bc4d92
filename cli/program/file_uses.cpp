#include "assay/cli/program/file_uses.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "assay/framework/core/error.hpp"
#include "assay/report/files/report_file.hpp"

namespace assay::cli {
namespace {

/// A terminal and /dev/null keep nothing that the console could spoil.
bool is_standard_output(const std::string& path) {
    struct stat file {};
    struct stat output {};
    return stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 && !S_ISCHR(file.st_mode) &&
           file.st_dev == output.st_dev && file.st_ino == output.st_ino;
}

}  // namespace

FileUses::FileUses(Options& options) {
    for (Option& option : options.all()) {
        if (!option.file_use.empty()) {
            option.take = [this, name = option.name, purpose = option.file_use,
                           take = std::move(option.take)](const std::string& path) {
                take(path);
                if (!path.empty()) {
                    uses_.push_back({name, path, purpose});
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
            if (other.purpose != output.purpose &&
                (report::are_one_file(output.path, other.path) ||
                 (is_standard_output(output.path) && is_standard_output(other.path)))) {
                throw InputError(fmt::format("{} '{}': {} would replace {}, since {} '{}' is the same file",
                                             output.option, output.path, output.purpose, other.purpose,
                                             other.option, other.path));
            }
        }
    }
}

bool FileUses::takes_standard_output() const {
    return std::ranges::any_of(
        uses_, [](const Use& each) { return each.purpose != input_use && is_standard_output(each.path); });
}

}  // namespace assay::cli
