#include "engine/runners/runner.h"

#include <fmt/core.h>

#include "engine/model/text.h"
#include "engine/model/units.h"
#include "engine/operations/operation.h"
#include "engine/runners/runner_environment.h"

namespace breakeven::runners {
namespace {

/// Most cases end this soon after a stop, which saves starting their runner again.
constexpr double stop_grace_seconds = 0.05;

} // namespace

Runner::Runner(RunnerProgram program) : program_(std::move(program)), known_(operations::builtin_catalogue()) {
    try {
        process_ = std::make_unique<platform::ChildProcess>(
            program_.file, program_.arguments,
            program_.hosts_library
                ? library_environment(this_processor(), platform::inherited_environment())
                : runner_environment(program_.device, this_processor(), platform::inherited_environment()));
    } catch (const std::system_error& error) {
        greet_as_unavailable(is_present(program_.file)
                                 ? fmt::format("Cannot start {}: {}. Build or install Breakeven again.",
                                               program_.file.string(), error.code().message())
                                 : program_.if_file_is_missing);
    }
}

Runner::~Runner() {
    if (process_ && !greeting_) {
        process_->kill(); // It is not yet reading the input whose end would tell it to go.
    }
}

void Runner::greet_as_unavailable(const std::string& reason) {
    if (program_.required) {
        throw RunnerError(reason);
    }
    if (program_.hosts_library) {
        greeting_ = {Machine{.warnings = {fmt::format("{} is left out. {}", program_.name, reason)}}};
    } else {
        greeting_ = {program_.device == Device::gpu ? Machine{.no_gpu_reason = reason} : Machine{.warnings = {reason}}};
    }
}

std::string Runner::kill_because(std::string_view fault) {
    if (process_) {
        process_->kill();
        process_.reset();
    }
    return fmt::format("The {} runner {}{}", program_.name, fault, fault.ends_with('.') ? "" : ".");
}

std::string Runner::cause_of_exit(const WaitLimit& limit) {
    const std::optional<platform::ExitStatus> status = process_->wait_status(limit.stop);
    const std::string error_line = process_->last_error_line();
    const std::string words = error_line.empty() ? "" : ": " + error_line;
    if (!status) {
        return "closed its output" + words;
    }
    if (status->signal != 0) {
        return status->signal == SIGKILL ? "was killed, perhaps for lack of memory" + words
                                         : fmt::format("crashed ({}){}", status->signal_name, words);
    }
    if (status->code == 127 && !greeting_) { // The dynamic loader's status.
        const std::size_t named = error_line.rfind("libraries: ");
        const std::string library = named == std::string::npos ? "a library" : split(error_line.substr(named), ':')[1];
        return fmt::format("cannot load {}. {}, or add their folder to LD_LIBRARY_PATH", library,
                           program_.if_library_is_missing);
    }
    return fmt::format("ended with status {}{}", status->code, words);
}

template <class Answer>
Answer Runner::answer(const WaitLimit& limit) {
    using enum platform::ChildProcess::Read;
    if (!process_) {
        throw RunnerError(kill_because("is not running"));
    }
    std::string text;
    platform::ChildProcess::Read outcome = process_->read_line(text, limit.seconds, limit.stop);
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
        return std::get<Answer>(protocol::decode_reply(text, known_));
    } catch (const std::bad_variant_access&) {
        throw RunnerError(kill_because("answered another question"));
    } catch (const std::exception& error) {
        throw RunnerError(kill_because(fmt::format("printed {} for an answer: {}", in_quotes(text), error.what())));
    }
}

template <class Answer>
Answer Runner::ask(const protocol::Request& request, const WaitLimit& limit) {
    greeting(limit);
    if (limit.stop.stop_requested()) {
        throw Stopped();
    }
    if (process_) {
        process_->write_line(protocol::encode_request(request));
    }
    return answer<Answer>(limit);
}

const protocol::Greeting& Runner::greeting(const WaitLimit& limit) {
    if (greeting_) {
        return *greeting_;
    }
    try {
        greeting_ = answer<protocol::Greeting>(limit);
        known_.add(greeting_->catalogue);
    } catch (const RunnerError& error) {
        greet_as_unavailable(error.what());
    }
    if (greeting_->implementations.empty() || (program_.device == Device::gpu && !greeting_->machine.gpu)) {
        greeting_->implementations.clear();
        process_.reset();
    }
    return *greeting_;
}

protocol::Offers Runner::offers(const Series& series, Index size, const WaitLimit& limit) {
    return ask<protocol::Offers>(protocol::OffersRequest{series, size}, limit);
}

protocol::Measured Runner::measure(const Case& to_measure, const Budget& budget, const WaitLimit& limit) {
    auto reply = ask<protocol::Measured>(protocol::MeasureRequest{to_measure, budget}, limit);
    if (reply.must_restart) {
        process_.reset();
    }
    return reply;
}

Ceilings Runner::ceilings(const WaitLimit& limit) {
    return ask<Ceilings>(protocol::CeilingsRequest{}, limit);
}

std::optional<int> Runner::process_id() const {
    return process_ ? std::optional(process_->id()) : std::nullopt;
}

} // namespace breakeven::runners
