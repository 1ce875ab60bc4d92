// Keeps the outputs of a command off its inputs, off each other, and apart from the console.
#pragma once

#include "assay/cli/program/options.hpp"

namespace assay::cli {

class FileUses {
public:
    /// Notes the files that the options are given, as they are parsed. Must outlive the parsing.
    explicit FileUses(Options& options);
    FileUses(const FileUses&) = delete;
    FileUses& operator=(const FileUses&) = delete;

    /// Throws InputError if one file has two uses.
    void require_distinct() const;

    /// Whether an output goes to the file or the pipe that standard output is.
    bool takes_standard_output() const;

private:
    struct Use {
        std::string option;
        std::string path;
        std::string purpose;
    };

    std::vector<Use> uses_;
};

}  // namespace assay::cli
