#include "tests/support/scripted_machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "engine/operations/operation.h"
#include "engine/platform/write_file.h"

namespace breakeven::test {
namespace {

namespace fs = std::filesystem;

fs::path build_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

} // namespace

ScriptedMachine::ScriptedMachine(const Script& script) {
    const fs::path runners = folders().runners;
    const fs::path scripted = build_folder() / "tests" / "breakeven-scripted-runner";
    fs::create_directories(runners);
    fs::create_symlink(scripted, runners / "breakeven-runner-x86-64");
    fs::create_symlink(scripted, runners / "breakeven-runner-extra");
    if (script.hardware != Hardware::built_without_cuda) {
        fs::create_symlink(scripted, runners / "breakeven-runner-cuda");
    }
    rewrite(script);
}

platform::Folders ScriptedMachine::folders() const {
    return {.runners = root_ / "libexec" / "breakeven", .cache = root_ / "cache" / "breakeven", .libraries = {}};
}

fs::path ScriptedMachine::install(const std::string& program) const {
    fs::path copy = root_ / "bin" / program;
    fs::create_directories(copy.parent_path());
    fs::copy_file(build_folder() / "bin" / program, copy, fs::copy_options::skip_existing);
    if (!fs::exists(root_ / "share")) {
        fs::create_directory_symlink(build_folder() / "share", root_ / "share");
    }
    return copy;
}

void ScriptedMachine::rewrite(const Script& script) const {
    std::string text = fmt::format("{} {}\n", static_cast<int>(script.hardware), script.pause_seconds);
    for (const Fault& fault : script.faults) {
        text += fmt::format("{} {} {} {} {}\n", static_cast<int>(fault.kind), name_of(fault.device), fault.size,
                            fault.implementation, fault.transfer);
    }
    platform::write_file(folders().runners / "script", text);
}

std::vector<ScriptedMachine::LoggedRequest> ScriptedMachine::requests() const {
    std::istringstream log(contents_of(folders().runners / "log"));
    std::vector<LoggedRequest> all;
    LoggedRequest heard;
    std::string device;
    for (std::string line; log >> heard.process_id >> device && std::getline(log, line) && log.good();) {
        heard.device = *from_name<Device>(device);
        heard.request = protocol::decode_request(line, operations::builtin_catalogue());
        all.push_back(heard);
    }
    return all;
}

std::ptrdiff_t ScriptedMachine::cases_asked() const {
    return std::ranges::count_if(requests(), [](const LoggedRequest& heard) {
        return std::holds_alternative<protocol::MeasureRequest>(heard.request);
    });
}

std::set<int> ScriptedMachine::process_ids() const {
    std::set<int> ids;
    for (const LoggedRequest& heard : requests()) {
        ids.insert(heard.process_id);
    }
    return ids;
}

} // namespace breakeven::test
