#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace assay {

/// ACL's `--filter-id`: "1,3,5", "1,...,4", "...,3" or "7,...", with both ends included.
class IdFilter {
public:
    /// Throws InputError.
    explicit IdFilter(std::string_view text);

    bool contains(uint64_t id) const;

private:
    std::vector<std::pair<uint64_t, uint64_t>> ranges_;
};

}  // namespace assay
