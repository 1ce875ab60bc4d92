// From a case to the operator call that it stands for.
#pragma once

#include "assay/framework/check/prepared_call.hpp"
#include "assay/framework/suite/case.hpp"

namespace assay {

/// The whole call, but not yet laid out in memory. Quantized outputs are fitted to the case's data.
/// Throws InputError as check_call does.
Call call_of(const Case& which, uint64_t seed);

/// That call, with the random stream, memory layout and tolerance of its case.
PreparedCall prepare_call(const Case& which, uint64_t seed);

/// Throws InputError if the row makes no call, or if the call is invalid and the test does not expect that,
/// or the other way round. Touches no data, so the call's quantized outputs are not fitted.
Call check_call(const Case& which);

/// The test's own fills if it has any, otherwise the specification's.
std::vector<Fill> fills_of(const Case& which, const Call& call, const Profile& profile);

/// That of the column `memory`. Throws InputError.
MemoryLayout layout_of(const Case& which);

}  // namespace assay
