#include "engine/runners/runner_pool.h"

#include <fmt/core.h>

#include "engine/recording/validation.h"

namespace breakeven::runners {
namespace {

/// More than the transfer modes, so that one bad size does not end a run.
constexpr int most_faults_in_a_row = 6;
constexpr double greeting_seconds = 60;
/// PyTorch can take a minute to import from a network drive.
constexpr double loading_seconds = 120;
constexpr double offers_seconds = 10;
constexpr double ceilings_seconds = 120;

/// A runner has failed too often, or no longer has anything to run.
class RunnerLost : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

void require_answers(Result& result, const Case& asked) {
    if (result.measured != asked) {
        throw RunnerError("The runner answered for another case.");
    }
    try {
        recording::complete_and_validate(result);
    } catch (const std::invalid_argument& error) {
        throw RunnerError(fmt::format("The runner gave an impossible result. {}", error.what()));
    }
}

} // namespace

void RunnerPool::Slot::start() {
    if (!runner || !(unavailable() || runner->process_id())) {
        runner.emplace(program);
        if (code) {
            runner->load(*code);
        }
    }
}

void RunnerPool::Slot::count_fault(const std::string& fault) {
    runner.reset();
    ++faults_in_a_row;
    last_fault = fault;
}

void RunnerPool::begin(const std::vector<RunnerProgram>& programs, std::stop_token stop) {
    std::vector<Slot> earlier = std::exchange(slots_, {});
    for (const RunnerProgram& program : programs) {
        // One that has run any code is not used again: the code may have changed, and so may what it left behind.
        const auto same =
            std::ranges::find_if(earlier, [&](const Slot& slot) { return slot.program == program && !slot.code; });
        slots_.push_back(same == earlier.end() ? Slot{program} : std::exchange(*same, {}));
        slots_.back().faults_in_a_row = 0;
        if (program.loads_code()) {
            slots_.back().greeting.reset();
        }
    }
    stop_ = std::move(stop);
    for (Slot& unused : earlier) {
        if (unused.runner && unused.program.device == Device::gpu) {
            unused.runner->end(stop_);
        }
    }
    load_ = new_load_watch();
}

std::vector<RunnerPool::Slot*> RunnerPool::slots_of(Device device, bool with_code) {
    std::vector<Slot*> found;
    for (Slot& slot : slots_) {
        if (slot.program.device == device && (with_code || !slot.program.loads_code())) {
            found.push_back(&slot);
        }
    }
    return found;
}

RunnerPool::Slot& RunnerPool::slot_for(const Case& to_measure) {
    for (Slot* slot : slots_of(to_measure.device, /*with_code=*/true)) {
        if (slot->greeting && protocol::lists(slot->greeting->implementations, to_measure.series.operation->id,
                                              to_measure.implementation->id)) {
            return *slot;
        }
    }
    throw std::runtime_error(fmt::format("No runner can measure {}.", describe(to_measure)));
}

void RunnerPool::start(Device device) {
    std::ranges::for_each(slots_of(device), &Slot::start);
}

bool RunnerPool::is_started(Device device) const {
    return std::ranges::any_of(slots_, [&](const Slot& slot) {
        return slot.program.device == device && slot.runner && !slot.program.loads_code();
    });
}

void RunnerPool::forget_unavailable() {
    for (Slot& slot : slots_) {
        if (slot.unavailable()) {
            slot = {slot.program};
        }
    }
}

const protocol::Greeting& RunnerPool::greet(Slot& slot) {
    slot.start();
    return *(slot.greeting = slot.runner->greeting({greeting_seconds, stop_}));
}

std::vector<protocol::Greeting> RunnerPool::greetings(Device device) {
    start(device);
    std::vector<protocol::Greeting> all;
    std::ranges::transform(slots_of(device), std::back_inserter(all), [this](Slot* slot) { return greet(*slot); });
    return all;
}

void RunnerPool::start(const RunnerProgram& program) {
    slot_of(program).start();
}

void RunnerPool::load(const RunnerProgram& program, const protocol::LoadRequest& request) {
    Slot& slot = slot_of(program);
    slot.code = request;
    slot.runner->load(request);
}

protocol::Greeting RunnerPool::greeting(const RunnerProgram& program) {
    Slot& slot = slot_of(program);
    slot.greeting = slot.runner->greeting({loading_seconds, stop_});
    load_.restart();
    return *slot.greeting;
}

void RunnerPool::fail(const RunnerProgram& program, const protocol::Greeting& greeting) {
    slot_of(program).greeting = greeting;
}

void RunnerPool::renew_code_runners() {
    for (Slot& slot : slots_) {
        if (slot.code) {
            RunnerProgram importing = slot.program;
            std::ranges::copy(slot.greeting.value_or(protocol::Greeting{}).imports,
                              std::back_inserter(importing.arguments));
            slot = {slot.program};
            slot.runner.emplace(importing);
        }
    }
}

int RunnerPool::gpu_runners() const {
    return static_cast<int>(std::ranges::count_if(slots_, [](const Slot& slot) {
        return slot.program.device == Device::gpu && slot.runner && slot.runner->process_id();
    }));
}

Runner& RunnerPool::ready(Slot& slot) {
    if (slot.faults_in_a_row >= most_faults_in_a_row) {
        throw RunnerLost(fmt::format("{} after {} faults in a row. {}",
                                     !slot.program.is_builtin()
                                         ? (slot.code ? "The code was left out" : "The library was left out")
                                         : "The run was ended",
                                     slot.faults_in_a_row, slot.last_fault));
    }
    if (slot.runner && slot.runner->process_id()) {
        return *slot.runner;
    }
    protocol::Greeting greeting;
    try {
        slot.start();
        greeting = slot.runner->greeting({slot.code ? loading_seconds : greeting_seconds, stop_});
    } catch (const RunnerError& required) {
        throw RunnerLost(required.what());
    }
    if (greeting.implementations.empty()) {
        const Machine& machine = greeting.machine;
        slot.count_fault(joined(machine.warnings, " ") + greeting.fault);
        throw RunnerLost(machine.no_gpu_reason.empty() ? "A runner was lost during the run. " + slot.last_fault
                                                       : "The GPU was lost during the run. " + machine.no_gpu_reason);
    }
    return *slot.runner;
}

protocol::Offers RunnerPool::offers(Device device, const Series& series, Index size) {
    protocol::Offers all;
    for (Slot* slot : slots_of(device, /*with_code=*/true)) {
        // Its code offers the same for every problem, so a runner that has crashed need not be started to say so.
        if (slot->program.loads_code()) {
            std::ranges::copy(slot->greeting.value_or(protocol::Greeting{}).offers, std::back_inserter(all));
            continue;
        }
        for (bool asking = slot->greeting && slot->greeting->implementations.contains(series.operation->id); asking;) {
            try {
                std::ranges::copy_if(ready(*slot).offers(series, size, {offers_seconds, stop_}),
                                     std::back_inserter(all), [&](const protocol::Offer& offer) {
                                         return std::ranges::count(all, offer.implementation,
                                                                   &protocol::Offer::implementation) == 0;
                                     });
                asking = false;
            } catch (const RunnerError& error) {
                slot->count_fault(error.what());
            } catch (const RunnerLost&) {
                if (slot->program.is_builtin()) {
                    throw;
                }
                asking = false;
            }
        }
    }
    return all;
}

RunnerPool::Outcome RunnerPool::measure(const Case& to_measure, const Budget& budget, double wait_seconds,
                                        const std::optional<protocol::Profiling>& profiling) {
    Slot& slot = slot_for(to_measure);
    if (!slot.greeting->fault.empty()) {
        return {{.measured = to_measure,
                 .status = Status::failed,
                 .message = slot.greeting->fault,
                 .line = slot.greeting->fault_line}};
    }
    Outcome outcome;
    Result& result = outcome.result;
    bool fault = true;
    try {
        Runner& runner = ready(slot);
        protocol::Measured reply = runner.measure(to_measure, budget, {wait_seconds, stop_}, gpu_runners(), profiling);
        require_answers(reply.result, to_measure);
        result = std::move(reply.result);
        fault = reply.must_restart;
    } catch (const RunnerLost& error) {
        if (slot.program.is_builtin()) {
            throw;
        }
        return {{.measured = to_measure, .status = Status::skipped, .message = error.what()}};
    } catch (const RunnerTimeout& error) {
        outcome.timed_out = true;
        result = {.measured = to_measure,
                  .status = Status::failed,
                  .message = fmt::format("{} If it needs longer, raise the case limit (--case-limit).", error.what()),
                  .line = error.line()};
    } catch (const RunnerError& error) {
        result = {.measured = to_measure, .status = Status::crashed, .message = error.what(), .line = error.line()};
    }
    if (fault) {
        slot.count_fault(result.message);
    } else {
        slot.faults_in_a_row = 0;
    }
    note_load(result);
    return outcome;
}

void RunnerPool::note_load(Result& result) {
    if (load_.is_disturbed(result.measured.threads.value_or(1)) && result.ok() && !load_.ignores_load()) {
        result.disturbances.push_back(Disturbance::cpu_load);
    }
    if (result.had(Disturbance::too_busy) && !load_.explains_waiting()) {
        std::erase(result.disturbances, Disturbance::too_busy);
    }
}

Ceilings RunnerPool::ceilings(Device device) {
    Slot& slot = *slots_of(device).front();
    Runner& runner = ready(slot);
    const Ceilings ceilings = runner.ceilings({ceilings_seconds, stop_}, gpu_runners());
    try {
        recording::require_valid(ceilings);
    } catch (const std::invalid_argument& error) {
        throw RunnerError(error.what());
    }
    return ceilings;
}

LoadWatch RunnerPool::new_load_watch() const {
    return LoadWatch([this] {
        std::vector<int> ids;
        bool runs_code = false;
        for (const Slot& slot : slots_) {
            if (const auto id = slot.runner ? slot.runner->process_id() : std::nullopt) {
                ids.push_back(*id);
                runs_code = runs_code || slot.code;
            }
        }
        return platform::read_load(std::move(ids), /*with_descendants=*/runs_code);
    });
}

} // namespace breakeven::runners
