#include "assay/framework/numeric/random.hpp"

#include <cstring>

namespace assay {

uint64_t stable_hash(std::span<const uint8_t> bytes, uint64_t seed) {
    uint64_t hash = Random::mix(seed + bytes.size());
    uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        hash = Random::mix(hash ^ word) + 1;
    }
    for (const uint8_t byte : bytes) {
        hash = Random::mix(hash ^ byte) + 1;
    }
    return hash;
}

Random Random::fork(std::string_view name) const {
    return Random(stable_hash({reinterpret_cast<const uint8_t*>(name.data()), name.size()}, key_));
}

}  // namespace assay
