// Limits on valid calls, so that a few digits in a name cannot keep a reference busy for days.
#pragma once

#include "assay/framework/spec/specification.hpp"

namespace assay {

/// For an operator whose reference visits or stores more terms than its tensors hold. Their number is the
/// product of `factors`, and `what` names them. Throws Refusal.
void require_few_terms(const Shape& factors, std::string_view what);

/// For any tensor, before its scales are drawn. Throws Refusal.
void require_few_scales(const Operand& operand);

/// For a valid call. Throws Refusal.
void require_modest_effort(const Specification& specification, const Call& call);

}  // namespace assay
