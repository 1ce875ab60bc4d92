#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace assay {

/// Texts to be read in order. Each keeps only what follows the part that it shares with the one before.
class NameList {
public:
    void add(const std::string& name) {
        const size_t shared = std::ranges::mismatch(name, last_).in1 - name.begin();
        parts_.push_back({static_cast<uint32_t>(shared), static_cast<uint32_t>(name.size() - shared)});
        endings_.append(name, shared);
        last_ = name;
    }

    /// Calls visit(index, name).
    template <class Visit>
    void for_each(const Visit& visit) const {
        std::string name;
        size_t start = 0;
        for (size_t index = 0; index < parts_.size(); start += parts_[index++].own) {
            name.resize(parts_[index].shared);
            visit(index, name.append(endings_, start, parts_[index].own));
        }
    }

private:
    struct Parts {
        uint32_t shared;
        uint32_t own;
    };

    std::vector<Parts> parts_;
    std::string endings_;
    std::string last_;
};

}  // namespace assay
