#pragma once

#include <mutex>
#include <thread>
#include <vector>

#include "engine/platform/descriptor.h"
#include "tests/support/temporary_folder.h"

namespace breakeven::test {

/// The system's sshd on a loopback port, with keys, settings and a home of its own. It greets each login with a banner.
/// The port is ours and each connection gets an `sshd -i`, so no other program can take the port and no daemon is left.
class SshServer {
public:
    static bool is_installed();

    /// `programs` goes on the server's PATH.
    explicit SshServer(const std::filesystem::path& programs);
    ~SshServer();
    SshServer(const SshServer&) = delete;
    SshServer& operator=(const SshServer&) = delete;

    /// "ssh ... lab-gpu", which reads none of the user's settings or keys.
    [[nodiscard]] std::string command(const std::string& options = "") const;
    /// As a failing network would.
    void drop_connections();

private:
    void accept_logins();

    TemporaryFolder home_;
    platform::Descriptor listener_;
    std::mutex mutex_;
    struct Login {
        platform::Descriptor connection;
        int server_id = 0;
    };
    std::vector<Login> logins_;
    std::thread acceptor_;
};

} // namespace breakeven::test
