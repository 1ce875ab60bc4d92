#include "assay/framework/worker/connection.hpp"

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/worker/messages.hpp"
#include "assay/framework/worker/worker_device.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;

// Interrupts and the worker's death are noticed this often.
constexpr std::chrono::milliseconds tick = 20ms;
// A tick that takes longer than this was not the worker's doing: we were suspended, as by Ctrl-Z.
constexpr Connection::Seconds longest_tick = 1s;
constexpr size_t max_banner_size = size_t{64} << 10;
constexpr size_t max_last_words = 400;

Process start(const std::vector<std::string>& command) {
    try {
        return Process(command);
    } catch (const std::system_error& error) {
        const std::string reason = "cannot start '" + command.at(0) + "': " + error.code().message();
        const int code = error.code().value();
        // A machine that is short of something still has the backend.
        if (code == EAGAIN || code == ENOMEM || code == EMFILE || code == ENFILE) {
            throw FailedStart(reason);
        }
        throw DeviceUnavailable(reason);
    }
}

bool is_control(char letter) {
    return static_cast<unsigned char>(letter) < ' ' || letter == '\x7F';
}

}  // namespace

Connection::Connection(const std::vector<std::string>& command)
    : process_(start(command)),
      channel_(process_.output(), process_.input(),
               [this](int descriptor, short events) { wait(descriptor, events); }) {}

Connection::~Connection() {
    if (lost_) {
        return;
    }
    take_output();
    process_.close_input();
    const std::optional<ProcessEnd> end = process_.finish();
    std::string printed = take_output();
    // No case is left to hold this, and a sanitizer's report of leaks would go unseen.
    if (end && !end->clean && !printed.empty()) {
        std::ranges::replace_if(
            printed, [](char letter) { return is_control(letter) && letter != '\n'; }, ' ');
        static_cast<void>(std::fprintf(stderr, "assay: on closing, a worker %s:\n%s\n", end->text.c_str(),
                                       printed.c_str()));
    }
}

void Connection::exchange(FrameKind request, const Bytes& body, const ReplyReader& read_reply,
                          Channel::Parts allocations) {
    if (lost_) {
        throw DeviceLost("the backend was lost earlier", false);
    }
    try {
        if (!greeted_) {
            await_greeting();
        }
        channel_.send(request, body, std::move(allocations));
        read_reply(receive_reply(), channel_);
    } catch (const ChannelClosed&) {
        lose_at_its_end("");
    } catch (const ProtocolError& error) {
        lose(std::string("the worker broke the protocol: ") + error.what());
    } catch (const Interrupted&) {
        lost_ = true;
        process_.kill();
        throw;
    }
}

void Connection::await_greeting() {
    std::string heard;
    try {
        while (!heard.ends_with(worker_greeting)) {
            if (heard.size() > max_banner_size) {
                throw ProtocolError("it printed " + std::to_string(max_banner_size) +
                                    " bytes and no greeting");
            }
            uint8_t letter = 0;
            channel_.read({&letter, 1});
            heard += static_cast<char>(letter);
        }
    } catch (...) {
        // What looked like a banner may be a launcher's complaint.
        process_.printed().append(heard);
        throw;
    }
    if (const auto version = decode<uint32_t>(receive_reply()); version != protocol_version) {
        lose("the worker speaks version " + std::to_string(version) +
             " of the protocol and this assay version " + std::to_string(protocol_version) +
             "; take both from one release");
    }
    greeted_ = true;
}

Bytes Connection::receive_reply() {
    Frame reply = channel_.receive();
    const std::string_view text(reinterpret_cast<const char*>(reply.body.data()), reply.body.size());
    switch (reply.kind) {
        case FrameKind::done: return std::move(reply.body);
        case FrameKind::unavailable: throw DeviceUnavailable(decode<std::string>(reply.body));
        case FrameKind::fault: lose_at_its_end(last_words(text) + ": ");
        default: throw ProtocolError("a reply is of an unknown kind");
    }
}

void Connection::wait(int descriptor, short events) {
    // The pipe alone does not tell of the end, since a child of the worker may hold it open. One more look
    // follows the end, so that a reply which was sent just before it is still read.
    for (bool ended = false;; ended = process_.ended().has_value()) {
        throw_if_interrupted();
        if (time_left_ <= 0s) {
            lose("the backend did not answer within " + shortest_text(time_limit_.count()) + " s", true);
        }
        const auto start = std::chrono::steady_clock::now();
        const bool ready = process_.poll(descriptor, events, ended ? 0ms : tick);
        time_left_ -= std::min<Seconds>(std::chrono::steady_clock::now() - start, longest_tick);
        if (ready) {
            return;
        }
        if (ended) {
            throw ChannelClosed{};
        }
    }
}

void Connection::lose(const std::string& what, bool timed_out) {
    lost_ = true;
    process_.kill();
    // Whatever stops the run may have struck the worker too, and then the case is not to blame.
    throw_if_interrupted();
    throw DeviceLost(what, timed_out);
}

void Connection::lose_at_its_end(const std::string& fault) {
    const std::optional<ProcessEnd> end = process_.finish();
    lose(fault + (greeted_ ? "the backend " : "the worker ") + (end ? end->text : "closed its connection"));
}

std::string last_words(std::string_view printed) {
    std::string line;
    for (const char letter : trim(printed)) {
        if (!is_control(letter)) {
            line += letter;
        } else if (!line.ends_with(' ')) {
            line += ' ';
        }
    }
    return line.size() > max_last_words ? "..." + line.substr(line.size() - max_last_words) : line;
}

}  // namespace assay
