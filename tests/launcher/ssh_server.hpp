#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/tests/support/child.hpp"

namespace assay::test {

/// An sshd on a free port of 127.0.0.1. It and its client read only keys and settings made for them.
class SshServer {
public:
    /// Throws if it cannot be started.
    SshServer();

    /// The command that logs in.
    std::string launcher() const;
    /// Breaks the connection that started `process`, and leaves that process alone.
    void cut_connection_of(pid_t process) const;
    /// The same, and takes no other connection from then on.
    void vanish_under(pid_t process);

private:
    void write_settings(int port) const;
    std::vector<pid_t> connection_of(pid_t process) const;

    ScratchFolder folder_;
    std::optional<Child> server_;
};

/// False once a process has ended, even if nobody has waited for it.
bool is_running(pid_t process);

}  // namespace assay::test
