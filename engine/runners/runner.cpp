#include "engine/runners/runner.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstring>

#include "engine/model/text.h"
#include "engine/model/units.h"
#include "engine/platform/child_process.h"
#include "engine/runners/runner_environment.h"

namespace breakeven {
namespace {

/// Most cases end this soon after a stop, which saves starting their runner again.
constexpr double stop_grace_seconds = 0.05;

Greeting without_gpu(std::string reason) {
    return {.machine = {.no_gpu_reason = std::move(reason)}};
}

bool is_present(const std::filesystem::path& program) {
    std::error_code absent;
    return std::filesystem::exists(program, absent);
}

} // namespace

Runner::Runner(Device device) : device_(device) {}
Runner::Runner(Runner&&) noexcept = default;
Runner& Runner::operator=(Runner&&) noexcept = default;

Runner::~Runner() {
    if (process_ && !greeting_) {
        process_->kill(); // It is not yet reading the input whose end would tell it to go.
    }
}

Runner Runner::start_cpu(const std::filesystem::path& folder) {
    const std::vector<std::string> names = cpu_runner_names(this_processor());
    for (const std::string& name : names) {
        if (is_present(folder / name)) {
            Runner runner(Device::cpu);
            runner.start(folder / name, {});
            return runner;
        }
    }
    throw RunnerError(fmt::format("The CPU runner is missing: {} has no {}. Build or install Breakeven again.",
                                  folder.string(), joined(names, " or ")));
}

Runner Runner::start_cuda(int gpu_index, const std::filesystem::path& folder) {
    const std::filesystem::path program = folder / "breakeven-runner-cuda";
    Runner runner(Device::gpu);
    if (!is_present(program)) {
        runner.greeting_ = without_gpu(
            "Breakeven was built without CUDA. To measure a GPU, install the CUDA toolkit and build it again.");
        return runner;
    }
    try {
        runner.start(program, {std::to_string(gpu_index)});
    } catch (const RunnerError& error) {
        runner.greeting_ = without_gpu(error.what());
    }
    return runner;
}

void Runner::start(const std::filesystem::path& program, std::vector<std::string> arguments) {
    try {
        process_ = std::make_unique<ChildProcess>(program, std::move(arguments),
                                                  runner_environment(device_, this_processor(), environ));
    } catch (const std::system_error& error) {
        throw RunnerError(fmt::format("Cannot start {}: {}. Build or install Breakeven again.", program.string(),
                                      error.code().message()));
    }
}

std::string Runner::kill_because(std::string_view fault) {
    if (process_) {
        process_->kill();
        process_.reset();
    }
    return fmt::format("The {} runner {}{}", device_ == Device::cpu ? "CPU" : "CUDA", fault,
                       fault.ends_with('.') ? "" : ".");
}

std::string Runner::cause_of_exit(const WaitLimit& limit) {
    const std::optional<int> status = process_->wait_status(limit.stop);
    const std::string error_line = process_->last_error_line();
    const std::string words = error_line.empty() ? "" : ": " + error_line;
    if (!status) {
        return "closed its output" + words;
    }
    if (WIFSIGNALED(*status)) {
        return WTERMSIG(*status) == SIGKILL ? "was killed, perhaps for lack of memory" + words
                                            : fmt::format("crashed ({}){}", strsignal(WTERMSIG(*status)), words);
    }
    if (WEXITSTATUS(*status) == 127 && !greeting_) { // The dynamic loader's status.
        const std::size_t named = error_line.rfind("libraries: ");
        const std::string library = named == std::string::npos ? "a library" : split(error_line.substr(named), ':')[1];
        return fmt::format("cannot load {}. {}, or add their folder to LD_LIBRARY_PATH", library,
                           device_ == Device::gpu
                               ? "If this machine has an NVIDIA card, install CUDA's cuBLAS and cuSOLVER"
                               : "Install OpenBLAS and LAPACKE");
    }
    return fmt::format("ended with status {}{}", WEXITSTATUS(*status), words);
}

template <class Answer>
Answer Runner::answer(const WaitLimit& limit) {
    using enum ChildProcess::Read;
    if (!process_) {
        throw RunnerError(kill_because("is not running"));
    }
    std::string text;
    ChildProcess::Read outcome = process_->read_line(text, limit.seconds, limit.stop);
    if (outcome == stopped && !greeting_) {
        throw Stopped();
    }
    if (outcome == stopped) {
        outcome = process_->read_line(text, stop_grace_seconds, {});
        if (outcome != line) {
            kill_because("was stopped");
            throw Stopped();
        }
    }
    if (outcome == timed_out) {
        throw RunnerTimeout(kill_because("did not answer within " + format_seconds(limit.seconds)));
    }
    if (outcome != line) {
        throw RunnerError(kill_because(outcome == ended ? cause_of_exit(limit) : "printed a line without end"));
    }
    try {
        return std::get<Answer>(decode_reply(text));
    } catch (const std::bad_variant_access&) {
        throw RunnerError(kill_because("answered another question"));
    } catch (const std::runtime_error& error) {
        throw RunnerError(kill_because(fmt::format("printed {} for an answer: {}", in_quotes(text), error.what())));
    }
}

template <class Answer>
Answer Runner::ask(const Request& request, const WaitLimit& limit) {
    greeting(limit);
    if (limit.stop.stop_requested()) {
        throw Stopped();
    }
    if (process_) {
        process_->write_line(encode_request(request));
    }
    return answer<Answer>(limit);
}

const Greeting& Runner::greeting(const WaitLimit& limit) {
    if (greeting_) {
        return *greeting_;
    }
    try {
        greeting_ = answer<Greeting>(limit);
    } catch (const RunnerError& error) {
        if (device_ == Device::cpu) {
            throw;
        }
        greeting_ = without_gpu(error.what());
    }
    if (device_ == Device::gpu && !greeting_->machine.gpu) {
        process_.reset();
    }
    return *greeting_;
}

Offers Runner::offers(const Series& series, Index size, const WaitLimit& limit) {
    return ask<Offers>(OffersRequest{series, size}, limit);
}

Measured Runner::measure(const Case& to_measure, const Budget& budget, const WaitLimit& limit) {
    auto reply = ask<Measured>(MeasureRequest{to_measure, budget}, limit);
    if (reply.must_restart) {
        process_.reset();
    }
    return reply;
}

Ceilings Runner::ceilings(const WaitLimit& limit) {
    return ask<Ceilings>(CeilingsRequest{}, limit);
}

std::optional<int> Runner::process_id() const {
    return process_ ? std::optional(process_->id()) : std::nullopt;
}

} // namespace breakeven
