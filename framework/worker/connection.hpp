#pragma once

#include "assay/framework/worker/channel.hpp"
#include "assay/framework/worker/process.hpp"

namespace assay {

/// A running worker, and every way in which talking to it can go wrong.
class Connection {
public:
    using Seconds = std::chrono::duration<double>;
    /// Gets the body of a reply, and reads what follows it from the channel. May throw ProtocolError.
    using ReplyReader = std::function<void(const Bytes& body, Channel& channel)>;

    /// Starts the worker. Throws DeviceUnavailable.
    explicit Connection(const std::vector<std::string>& command);
    /// Lets the worker finish. If that goes badly, passes its last words on to standard error.
    ~Connection();

    /// How long all exchanges from now on may together wait for the worker.
    void set_time_limit(Seconds limit) { time_left_ = time_limit_ = limit; }
    /// Throws DeviceUnavailable if that is the reply. After DeviceLost or Interrupted the worker is gone.
    void exchange(FrameKind request, const Bytes& body, const ReplyReader& read_reply,
                  Channel::Parts allocations = {});
    std::string take_output() { return process_.printed().take(); }
    pid_t process_id() const { return process_.id(); }

private:
    void await_greeting();
    Bytes receive_reply();
    void wait(int descriptor, short events);
    [[noreturn]] void lose(const std::string& what, bool timed_out = false);
    [[noreturn]] void lose_at_its_end(const std::string& fault);

    Process process_;
    Channel channel_;
    Seconds time_limit_ = Seconds::max();
    Seconds time_left_ = Seconds::max();
    bool greeted_ = false;
    bool lost_ = false;
};

/// The end of what a program printed, as one line without control characters.
std::string last_words(std::string_view printed);

}  // namespace assay
