#pragma once

#include <set>

#include "engine/platform/folders.h"
#include "engine/protocol/runner_messages.h"
#include "tests/support/script.h"
#include "tests/support/temporary_folder.h"

namespace breakeven::test {

/// An installation in a temporary folder whose runners are scripted: they speak the protocol, with modelled times.
class ScriptedMachine {
public:
    explicit ScriptedMachine(const Script& script = {});

    /// For an Engine.
    [[nodiscard]] platform::Folders folders() const;
    /// Copies a program from build/bin to where it finds these runners, and returns its path.
    [[nodiscard]] std::filesystem::path install(const std::string& program) const;
    /// For runners that start from now on.
    void rewrite(const Script& script) const;

    struct LoggedRequest {
        int process_id = 0;
        Device device = Device::cpu;
        protocol::Request request;
    };
    /// Every request so far, in order.
    [[nodiscard]] std::vector<LoggedRequest> requests() const;
    /// How many of them were to measure a case.
    [[nodiscard]] std::ptrdiff_t cases_asked() const;
    /// Of the runners that have heard a request.
    [[nodiscard]] std::set<int> process_ids() const;

private:
    TemporaryFolder root_;
};

} // namespace breakeven::test
