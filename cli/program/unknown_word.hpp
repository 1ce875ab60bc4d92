#pragma once

#include <string>
#include <utility>
#include <vector>

#include "assay/cli/program/values.hpp"
#include "assay/framework/core/error.hpp"

namespace assay::cli {

/// A value is none of the words of a choice. Completion learns the words from it.
struct UnknownWord : InputError {
    explicit UnknownWord(std::vector<std::string> expected)
        : InputError("expected " + one_of(expected)), words(std::move(expected)) {}

    std::vector<std::string> words;
};

}  // namespace assay::cli
