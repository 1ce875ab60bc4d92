// Keeps the outputs of a command off its inputs, off each other, and apart from the console.
#pragma once

#include "assay/cli/program/options.hpp"

namespace assay::cli {

class FileUses {
public:
    /// Notes the files that the options are given, as they are parsed. Must outlive the command.
    explicit FileUses(Options& options);
    ~FileUses();
    FileUses(const FileUses&) = delete;
    FileUses& operator=(const FileUses&) = delete;

    /// Throws InputError if one file has two uses.
    void require_distinct() const;

    /// If an output goes to standard output, sends all else that is printed there to standard error.
    void move_console() const;

private:
    struct Use {
        std::string option;
        std::string path;
        std::string purpose;
        bool is_standard_output;
    };

    std::string take_standard_output();

    std::vector<Use> uses_;
    /// A copy of standard output, once an output goes there.
    int taken_ = -1;
};

}  // namespace assay::cli
