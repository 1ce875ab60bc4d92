// What the program learns from its surroundings.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace assay::cli {

/// Empty if the variable is not set.
std::string environment(const char* name);

bool output_is_terminal();
size_t terminal_width();
/// On a terminal, unless NO_COLOR is set.
bool colors_by_default();

/// "env" and those variables that belong in a rerun command, to stand before a command. Empty
/// if none is set.
std::vector<std::string> driver_variables();

/// The bytes that the machine has, or that its container may use.
uint64_t usable_memory();

}  // namespace assay::cli
