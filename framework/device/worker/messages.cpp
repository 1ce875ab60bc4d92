#include "assay/framework/device/worker/messages.hpp"

namespace assay::wire {

void put_word(Bytes& body, uint64_t word) {
    const size_t start = body.size();
    body.resize(start + sizeof word);
    for (size_t byte = 0; byte < sizeof word; ++byte) {
        body[start + byte] = static_cast<uint8_t>(word >> (8 * byte));
    }
}

uint64_t take_word(std::span<const uint8_t>& body) {
    const std::span<const uint8_t> bytes = take_bytes(body, sizeof(uint64_t));
    uint64_t word = 0;
    for (size_t byte = 0; byte < sizeof word; ++byte) {
        word |= uint64_t{bytes[byte]} << (8 * byte);
    }
    return word;
}

std::span<const uint8_t> take_bytes(std::span<const uint8_t>& body, uint64_t count) {
    if (count > body.size()) {
        throw ProtocolError("a frame is shorter than its contents");
    }
    return std::exchange(body, body.subspan(count)).first(count);
}

}  // namespace assay::wire
