#pragma once

#include "assay/framework/spec/specification.hpp"

namespace assay::reference {

/// An attribute that lists `count` integers. Throws Refusal.
Shape listed_integers(const Call& call, const std::string& name, size_t count, int64_t lowest,
                      int64_t highest);

}  // namespace assay::reference
