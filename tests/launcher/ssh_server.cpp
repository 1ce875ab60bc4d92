#include "assay/tests/launcher/ssh_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "assay/framework/device/worker/file_descriptor.hpp"
#include "assay/tests/cli/program.hpp"

namespace assay::test {
namespace {

/// For SetEnv. Without them, a sanitizer would catch the crashes that tests ask for, and file no report.
std::string sanitizer_options() {
    std::string settings;
    for (const std::string name : {"ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
        if (const char* value = std::getenv(name.c_str())) {
            settings += " \"" + name + "=" + value + "\"";
        }
    }
    return settings;
}

constexpr int attempts_to_listen = 5;

int free_port() {
    const FileDescriptor probe(socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(probe.get(), generic, size) != 0 || getsockname(probe.get(), generic, &size) != 0) {
        throw std::runtime_error("there is no free port");
    }
    return ntohs(address.sin_port);
}

/// A field of /proc/<process>/status; empty if the process is gone.
std::string status_of(pid_t process, const std::string& field) {
    std::ifstream status("/proc/" + std::to_string(process) + "/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(field + ":\t")) {
            return line.substr(field.size() + 2);
        }
    }
    return "";
}

pid_t parent_of(pid_t process) {
    return std::stoi(status_of(process, "PPid"));
}

void kill_all(const std::vector<pid_t>& processes, int signal = SIGKILL) {
    for (const pid_t process : processes) {
        kill(process, signal);
    }
}

}  // namespace

bool is_running(pid_t process) {
    const std::string state = status_of(process, "State");
    return !state.empty() && !state.starts_with('Z');
}

SshServer::SshServer(std::string name) : name_(std::move(name)) {
    for (const char* key : {"host_key", "user_key"}) {
        if (run_to_end({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder_ / key}).exit_code != 0) {
            throw std::runtime_error("ssh-keygen failed");
        }
    }
    folder_.write("known_hosts", "board " + folder_.read("host_key.pub"));
    if (geteuid() == 0) {
        // Root's sshd needs this empty folder, which only the start of the system's service would make.
        std::filesystem::create_directory("/run/sshd");
    }

    // Another program may take the port before sshd does.
    for (int attempt = 0; attempt < attempts_to_listen; ++attempt) {
        write_settings(free_port());
        server_.emplace(Words{"/usr/sbin/sshd", "-D", "-f", folder_ / "sshd_config", "-E", folder_ / "log"});
        const auto listens = [&] {
            return folder_.read("log").find("Server listening") != std::string::npos;
        };
        if (comes_true([&] { return listens() || !is_running(server_->pid()); }) && listens()) {
            return;
        }
    }
    throw std::runtime_error("sshd did not start: " + folder_.read("log"));
}

SshServer::~SshServer() {
    kill_all(frozen_);
}

void SshServer::write_settings(int port) const {
    const auto file = [&](const std::string& setting, const char* name) {
        return setting + " \"" + folder_ / name + "\"\n";
    };
    const std::string port_line = "Port " + std::to_string(port) + "\n";
    folder_.write("sshd_config",
                  port_line + file("HostKey", "host_key") + file("AuthorizedKeysFile", "user_key.pub") +
                      "SetEnv BOARD=" + name_ + " \"TMPDIR=" + temporary_ / "" + "\"" + sanitizer_options() +
                      "\n" +
                      "ListenAddress 127.0.0.1\nAuthenticationMethods publickey\nStrictModes no\n"
                      "PidFile none\nPermitUserRC no\nDisableForwarding yes\n");
    folder_.write("ssh_config", "Host " + name_ + "\n" + port_line + file("IdentityFile", "user_key") +
                                    file("UserKnownHostsFile", "known_hosts") +
                                    "HostName 127.0.0.1\nHostKeyAlias board\nGlobalKnownHostsFile none\n"
                                    "IdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n");
}

std::string SshServer::launcher() const {
    return "ssh -F '" + folder_ / "ssh_config" + "' " + name_;
}

/// Throws unless the line of parents leads to this server, so that no other process is ever killed.
std::vector<pid_t> SshServer::connection_of(pid_t process) const {
    std::vector<pid_t> between;
    for (pid_t each = parent_of(process); each != server_.value().pid(); each = parent_of(each)) {
        between.push_back(each);
    }
    return between;
}

void SshServer::cut_connection_of(pid_t process) const {
    kill_all(connection_of(process));
}

void SshServer::vanish_under(pid_t process) {
    const std::vector<pid_t> connection = connection_of(process);
    stop();
    kill_all(connection);
}

void SshServer::fall_silent_under(pid_t process) {
    frozen_ = connection_of(process);
    kill_all(frozen_, SIGSTOP);
    stop();
}

}  // namespace assay::test
