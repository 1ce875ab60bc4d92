#include "assay/framework/device/worker/channel.hpp"

#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <string>

#include "assay/framework/core/interrupt.hpp"

namespace assay {
namespace {

constexpr uint32_t frame_mark = 0xA55A7F1E;

uint32_t word_at(const FrameHeader& header, size_t index) {
    uint32_t word = 0;
    for (size_t byte = 0; byte < 4; ++byte) {
        word |= uint32_t{header[4 * index + byte]} << (8 * byte);
    }
    return word;
}

void check_size(size_t size) {
    if (size > max_frame_size) {
        throw ProtocolError("a frame of " + std::to_string(size) + " bytes is over the limit of " +
                            std::to_string(max_frame_size));
    }
}

}  // namespace

FrameHeader frame_header(FrameKind kind, size_t body_size) {
    const std::array words{frame_mark, static_cast<uint32_t>(kind), static_cast<uint32_t>(body_size)};
    FrameHeader header{};
    for (size_t byte = 0; byte < header.size(); ++byte) {
        header[byte] = static_cast<uint8_t>(words[byte / 4] >> (8 * (byte % 4)));
    }
    return header;
}

void Channel::send(FrameKind kind, const Bytes& body, Parts allocations) {
    check_size(body.size());
    const FrameHeader header = frame_header(kind, body.size());
    allocations.insert(allocations.begin(), {header, body});
    write(std::move(allocations));
}

Frame Channel::receive() {
    if (unread_.empty()) {
        spinner_.await_input(input_);
    }
    FrameHeader header{};
    read(header);
    if (word_at(header, 0) != frame_mark) {
        throw ProtocolError("stray bytes came where a frame should begin");
    }
    check_size(word_at(header, 2));
    Frame frame{static_cast<FrameKind>(word_at(header, 1)), Bytes(word_at(header, 2))};
    read(frame.body);
    return frame;
}

void Channel::write(Parts parts) {
    std::vector<iovec> pending;
    while (true) {
        pending.clear();
        for (const std::span<const uint8_t> part : parts) {
            if (!part.empty() && pending.size() < IOV_MAX) {
                pending.push_back({const_cast<uint8_t*>(part.data()), part.size()});
            }
        }
        if (pending.empty()) {
            return;
        }
        size_t moved =
            count_moved(writev(output_, pending.data(), static_cast<int>(pending.size())), output_, POLLOUT);
        for (std::span<const uint8_t>& part : parts) {
            const size_t taken = std::min(moved, part.size());
            part = part.subspan(taken);
            moved -= taken;
        }
    }
}

void Channel::read(std::span<uint8_t> target) {
    const size_t at_hand = std::min(target.size(), unread_.size());
    std::copy_n(unread_.begin(), at_hand, target.begin());
    unread_ = unread_.subspan(at_hand);
    target = target.subspan(at_hand);
    while (!target.empty()) {
        const std::array parts{iovec{target.data(), target.size()},
                               iovec{read_ahead_.data(), read_ahead_.size()}};
        const size_t moved = count_moved(readv(input_, parts.data(), parts.size()), input_, POLLIN);
        const size_t wanted = std::min(moved, target.size());
        target = target.subspan(wanted);
        unread_ = std::span(read_ahead_).first(moved - wanted);
    }
}

size_t Channel::count_moved(ptrdiff_t result, int descriptor, short events) {
    throw_if_interrupted();
    if (result > 0) {
        return result;
    }
    if (result == 0 || (errno != EAGAIN && errno != EINTR)) {
        throw ChannelClosed{};
    }
    wait_(descriptor, events);
    return 0;
}

}  // namespace assay
