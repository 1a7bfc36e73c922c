#include "engine/runners/runner_pool.h"

#include <fmt/core.h>

#include <thread>

#include "engine/platform/clock.h"
#include "engine/recording/validation.h"

namespace breakeven {
namespace {

/// More than the transfer modes, so that one bad size does not end a run.
constexpr int most_faults_in_a_row = 6;
constexpr double greeting_seconds = 60;
constexpr double offers_seconds = 10;
constexpr double ceilings_seconds = 120;

void require_answers(const Result& result, const Case& asked) {
    if (result.measured != asked) {
        throw RunnerError("The runner answered for another case.");
    }
    try {
        require_valid(result);
    } catch (const std::invalid_argument& error) {
        throw RunnerError(fmt::format("The runner gave an impossible result. {}", error.what()));
    }
}

} // namespace

void RunnerPool::begin(int gpu_index, std::stop_token stop) {
    if (gpu_index != gpu_index_) {
        slots_.at(index(Device::gpu)) = {};
    }
    gpu_index_ = gpu_index;
    stop_ = std::move(stop);
    load_ = {};
    for (Slot& slot : slots_) {
        slot.faults_in_a_row = 0;
    }
}

void RunnerPool::forget_missing_gpu() {
    if (Slot& slot = slots_.at(index(Device::gpu)); slot.without_gpu) {
        slot = {};
    }
}

void RunnerPool::start(Device device) {
    Slot& slot = slots_.at(index(device));
    if (!slot.runner || !(slot.without_gpu || slot.runner->process_id())) {
        slot.runner = device == Device::cpu ? Runner::start_cpu(folder_) : Runner::start_cuda(gpu_index_, folder_);
    }
}

Greeting RunnerPool::greeting(Device device) {
    start(device);
    Slot& slot = slots_.at(index(device));
    const Greeting& greeting = slot.runner->greeting({greeting_seconds, stop_});
    slot.without_gpu = device == Device::gpu && !greeting.machine.gpu;
    return greeting;
}

Runner& RunnerPool::ready(Device device) {
    Slot& slot = slots_.at(index(device));
    if (slot.faults_in_a_row >= most_faults_in_a_row) {
        throw std::runtime_error(
            fmt::format("The run was ended after {} faults in a row. {}", slot.faults_in_a_row, slot.last_fault));
    }
    if (!slot.runner || !slot.runner->process_id()) {
        const Greeting again = greeting(device);
        if (slot.without_gpu) {
            throw std::runtime_error("The GPU was lost during the run. " + again.machine.no_gpu_reason);
        }
    }
    return *slot.runner;
}

void RunnerPool::count_fault(Device device, const std::string& fault) {
    Slot& slot = slots_.at(index(device));
    slot.runner.reset();
    ++slot.faults_in_a_row;
    slot.last_fault = fault;
}

void RunnerPool::pause_before(Device device) {
    if (device != last_device_) {
        // Neither runner leaves a thread spinning, so this is only for the cores' clocks to settle.
        constexpr double quiet_seconds = 0.002;
        std::this_thread::sleep_for(
            std::chrono::duration<double>(last_answer_seconds_ + quiet_seconds - now_seconds()));
        last_device_ = device;
    }
}

Offers RunnerPool::offers(Device device, const Series& series, Index size) {
    while (true) {
        Runner& runner = ready(device);
        try {
            return runner.offers(series, size, {offers_seconds, stop_});
        } catch (const RunnerError& error) {
            count_fault(device, error.what());
        }
    }
}

RunnerPool::Outcome RunnerPool::measure(const Case& to_measure, const Budget& budget, double wait_seconds) {
    const Device device = to_measure.device;
    Runner& runner = ready(device);
    pause_before(device);
    Outcome outcome;
    Result& result = outcome.result;
    bool fault = true;
    try {
        Measured reply = runner.measure(to_measure, budget, {wait_seconds, stop_});
        require_answers(reply.result, to_measure);
        result = std::move(reply.result);
        fault = reply.must_restart;
    } catch (const RunnerTimeout& error) {
        outcome.timed_out = true;
        result = {.measured = to_measure,
                  .status = Status::failed,
                  .message = fmt::format("{} If it needs longer, raise the case limit (--case-limit).", error.what())};
    } catch (const RunnerError& error) {
        result = {.measured = to_measure, .status = Status::crashed, .message = error.what()};
    }
    last_answer_seconds_ = now_seconds();
    if (fault) {
        count_fault(device, result.message);
    } else {
        slots_.at(index(device)).faults_in_a_row = 0;
    }
    if (is_disturbed(to_measure.threads.value_or(1)) && result.ok()) {
        result.disturbances.push_back(Disturbance::cpu_load);
    }
    return outcome;
}

Ceilings RunnerPool::ceilings(Device device) {
    Runner& runner = ready(device);
    pause_before(device);
    const Ceilings ceilings = runner.ceilings({ceilings_seconds, stop_});
    last_answer_seconds_ = now_seconds();
    try {
        require_valid(ceilings);
    } catch (const std::invalid_argument& error) {
        throw RunnerError(error.what());
    }
    return ceilings;
}

bool RunnerPool::is_disturbed(int threads) {
    std::vector<int> ids;
    for (const Slot& slot : slots_) {
        if (const auto id = slot.runner ? slot.runner->process_id() : std::nullopt) {
            ids.push_back(*id);
        }
    }
    return load_.is_disturbed(read_load(std::move(ids)), threads);
}

} // namespace breakeven
