// Stands in for any runner, by the name that it is started under. It reads its script from the folder of that name,
// and logs each request there.
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>
#include <utility>

#include "engine/operations/operation.h"
#include "tests/support/scripted_runner/modelled_machine.h"

namespace breakeven::test {
namespace {

Script read_script(const std::filesystem::path& path) {
    std::ifstream file(path);
    Script script;
    int number = 0;
    file >> number >> script.pause_seconds;
    script.hardware = static_cast<Hardware>(number);
    Fault fault;
    for (std::string device; file >> number >> device >> fault.size >> fault.implementation >> fault.transfer;) {
        fault.kind = static_cast<FaultKind>(number);
        fault.device = *from_name<Device>(device);
        script.faults.push_back(fault);
    }
    return script;
}

void send(const std::string& line) {
    std::cout << line << '\n' << std::flush;
}

[[noreturn]] void crash() {
    std::cerr << "scripted crash\n";
    std::raise(SIGUSR2); // Fatal, and leaves no core file.
    std::_Exit(1);
}

/// Until it is killed, or nobody reads its output.
[[noreturn]] void hang() {
    pollfd output{.fd = STDOUT_FILENO};
    poll(&output, 1, -1);
    std::_Exit(1);
}

class ScriptedRunner {
public:
    ScriptedRunner(const std::filesystem::path& name, int gpu_index)
        : folder_(name.parent_path()),
          script_(read_script(folder_ / "script")),
          device_(name.string().ends_with("cuda") ? Device::gpu : Device::cpu),
          machine_(script_.hardware, device_, gpu_index, name.string().ends_with("extra")) {}

    int serve() {
        if (device_ == Device::gpu && script_.hardware == Hardware::no_cuda_libraries) {
            std::cerr << "runner: error while loading shared libraries: libcublas.so.13: cannot open shared object\n";
            return 127;
        }
        die_if(FaultKind::crash_at_start, crash);
        die_if(FaultKind::hang_at_start, hang);
        const protocol::Greeting greeting = machine_.greeting();
        send(protocol::encode_reply(greeting));
        for (std::string line; greeting.machine.no_gpu_reason.empty() && std::getline(std::cin, line);) {
            std::ofstream(folder_ / "log", std::ios::app)
                << fmt::format("{} {} {}\n", getpid(), name_of(device_), line);
            const protocol::Reply reply = std::visit([&](const auto& request) { return answer(request); },
                                                     protocol::decode_request(line, operations::builtin_catalogue()));
            send(protocol::encode_reply(reply));
            if (const auto* measured = std::get_if<protocol::Measured>(&reply);
                measured != nullptr && measured->must_restart) {
                break;
            }
        }
        return 0;
    }

private:
    [[nodiscard]] bool commits(FaultKind kind, const Case& to_measure = {}) const {
        const std::string_view transfer = to_measure.transfer ? name_of(*to_measure.transfer) : "";
        return std::ranges::any_of(script_.faults, [&](const Fault& fault) {
            return fault.kind == kind && fault.device == device_ &&
                   (fault.size == 0 || fault.size == to_measure.size) &&
                   (fault.implementation == "*" || fault.implementation == to_measure.implementation) &&
                   (fault.transfer == "*" || fault.transfer == transfer);
        });
    }

    void die_if(FaultKind kind, void (*die)(), const Case& to_measure = {}) const {
        if (commits(kind, to_measure)) {
            die();
        }
    }

    [[nodiscard]] protocol::Reply answer(const protocol::OffersRequest& request) const {
        return machine_.offers(request.series.at(request.size));
    }

    [[nodiscard]] protocol::Reply answer(const protocol::CeilingsRequest& /*request*/) const {
        die_if(FaultKind::crash_in_ceilings, crash);
        return machine_.ceilings();
    }

    [[nodiscard]] protocol::Reply answer(const protocol::MeasureRequest& request) {
        const Case& asked = request.to_measure;
        std::this_thread::sleep_for(std::chrono::duration<double>(script_.pause_seconds));
        die_if(FaultKind::crash, crash, asked);
        die_if(FaultKind::hang, hang, asked);
        if (commits(FaultKind::rubbish, asked)) {
            send("** On entry to DGEMM \xff");
        }
        if (commits(FaultKind::sticky_error, asked)) {
            return protocol::Measured{{.measured = asked, .status = Status::failed, .message = "An illegal address."},
                                      true};
        }
        if (commits(FaultKind::wrong_result, asked)) {
            return protocol::Measured{
                {.measured = asked, .status = Status::wrong, .message = "The result is wrong.", .error = 1}};
        }
        if (commits(FaultKind::out_of_memory, asked)) {
            return protocol::Measured{{.measured = asked, .status = Status::skipped, .message = "Memory ran out."}};
        }
        tries_ = std::exchange(last_asked_, asked) == asked ? tries_ + 1 : 1;
        if (commits(FaultKind::shared_always, asked) || (commits(FaultKind::shared_twice, asked) && tries_ <= 2)) {
            Result shared = machine_.measure(asked, 1.4);
            shared.disturbances = {Disturbance::shared_core};
            return protocol::Measured{shared};
        }
        const double slowness = commits(FaultKind::disturbed_once, asked) && tries_ == 1 ? 5 : 1;
        return protocol::Measured{commits(FaultKind::impossible_time, asked) ? Result{asked}
                                                                             : machine_.measure(asked, slowness)};
    }

    std::filesystem::path folder_;
    Script script_;
    Device device_;
    ModelledMachine machine_;
    Case last_asked_;
    int tries_ = 0;
};

} // namespace
} // namespace breakeven::test

int main(int count, char** arguments) {
    try {
        return breakeven::test::ScriptedRunner(arguments[0], count > 1 ? std::stoi(arguments[1]) : 0).serve();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
