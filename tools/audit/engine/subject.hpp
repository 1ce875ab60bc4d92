// The cases of a selection, by operator and type.
#pragma once

#include "assay/framework/run/selection.hpp"
#include "assay/tools/audit/engine/variant.hpp"

namespace assay::audit {

/// A case, with a call that has its types, shapes and layout but is fitted to no data.
struct UnfittedCase {
    const Test* test;
    Row row;
    Call call;
};

/// One operator in one type.
struct Subject {
    std::string op;
    DataType type;
    /// The selected cases, smallest first.
    std::vector<UnfittedCase> cases;
    /// Those and every registered case that runs. They show what the operator can be asked, so that a
    /// narrow selection leads to a miss and not to an exemption.
    std::vector<Call> known_calls;
    bool moves_data = false;

    /// Why the fault is none here, if it is none.
    std::optional<std::string> exemption(const Variant& fault, const Profile& profile) const;
};

/// By operator, then type. The selection must outlive them.
std::vector<Subject> subjects_of(const Selection& selection);

}  // namespace assay::audit
