// A call as a user states it: an operator's name, tensors by role, and settings by name.
#pragma once

#include <map>

#include "assay/framework/spec/call.hpp"
#include "assay/framework/spec/value.hpp"

namespace assay {

struct Role;

using DescsByRole = std::map<std::string, TensorDesc>;
/// Values of an operator's attributes. One that is left out has its default.
using SettingsByName = std::map<std::string, Value>;

/// A valid call, with its operands in the specification's order. Throws InputError, in one line that gives
/// the cause and what the operator takes.
Call named_call(std::string_view op, const DescsByRole& inputs, const DescsByRole& outputs,
                const SettingsByName& settings);

/// "bias ([N], optional)", or "input1, input2, ... (any shape)".
std::string to_string(const Role& role);

}  // namespace assay
