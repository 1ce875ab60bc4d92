#pragma once

#include <string>
#include <vector>

#include "assay/cli/program/options.hpp"
#include "assay/framework/core/error.hpp"

namespace assay::cli {

/// A flag or a word that the options have no place for.
struct UnexpectedArgument : InputError {
    using InputError::InputError;
};

/// Hands each argument to its option. Throws UnexpectedArgument with just that argument, and for any other
/// mistake InputError with a line for the user.
void parse_arguments(const Options& options, const std::vector<std::string>& arguments);

}  // namespace assay::cli
