// One kernel that makes many calls.
#pragma once

#include <span>

#include "assay/tools/qualify/session/session.hpp"
#include "assay/tools/qualify/suites/conversions/call.hpp"

namespace assay::driver::conversions {

/// Small enough for any device, and fixed because some drivers compile again for each size.
inline constexpr size_t group_size = 16;

/// "4", and nothing for a scalar.
std::string width_suffix(size_t width);
/// "uchar4" or "uvec4".
std::string type_name(Language language, DataType type, size_t width);

/// The kernel takes the buffers of results and operands, and a number n that each width divides. Each operand
/// of each call in turn has n words of its buffer, and so has each result; n elements lie packed at their
/// start. A shader takes the two buffers twice, the second time as floats. Work-item i handles vector i.
std::string source_of(Language language, std::span<const Call> calls);

/// "max(a, b) of int4 a = 0x00000001 (1), int b = 0x00000002 (2)".
std::string call_text(Language language, const Call& call, const Values& values);

/// The bit pattern of a value that the type holds, in the low bits.
uint32_t pattern_of(double value, DataType type);

}  // namespace assay::driver::conversions
