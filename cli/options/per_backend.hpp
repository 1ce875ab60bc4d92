// Options whose value may begin with "BACKEND=".
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/cli/program/options.hpp"

namespace assay::cli {

/// Ignores letter case, and knows GC for GLES.
bool same_backend(std::string_view first, std::string_view second);

struct Prefixed {
    /// Empty if the text does not begin with a word and '='.
    std::string backend;
    std::string value;

    static Prefixed parse(const std::string& text);
};

class PerBackend {
public:
    explicit PerBackend(std::string flag) : flag_(std::move(flag)) {}

    /// `check` sees each value without its prefix, and may throw.
    void declare(Options& options, const std::string& value_name, std::string help, Take check = {});

    const std::string& flag() const { return flag_; }

    /// The last value given for this backend, or else the last one given for all.
    std::optional<std::string> find(std::string_view backend) const;

    /// The backends that were given a value of their own.
    std::vector<std::string> prefixes() const;

private:
    std::string flag_;
    std::vector<Prefixed> given_;
};

}  // namespace assay::cli
