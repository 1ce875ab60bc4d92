// The inputs of a call: special values first, then random ones.
#pragma once

#include <map>

#include "assay/tools/qualify/session/session.hpp"
#include "assay/tools/qualify/suites/conversions/call.hpp"

namespace assay::driver::conversions {

/// Calls with the same operands share their inputs. There is no signalling NaN among them, since neither API
/// need support those.
class Inputs {
public:
    Inputs(const Random& random, Level level) : random_(random), is_dense_(level != Level::quick) {}

    /// Lasts as long as this object.
    const std::vector<Values>& of(const std::vector<Operand>& operands);

private:
    Random random_;
    bool is_dense_;
    std::map<std::vector<Operand>, std::vector<Values>> made_;
};

}  // namespace assay::driver::conversions
