#pragma once

#include <array>

#include "engine/platform/load_monitor.h"
#include "engine/runners/runner.h"

namespace breakeven {

/// The CPU runner and the CUDA runner, kept alive. It starts one again after a fault, and keeps one's work from
/// touching the other's. Any call may throw Stopped, or std::runtime_error for a runner that fails again and again.
class RunnerPool {
public:
    explicit RunnerPool(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Begins a job, with the token that stops it.
    void begin(int gpu_index, std::stop_token stop);
    /// Starts the runner unless it is alive, and does not wait for it.
    void start(Device device);
    [[nodiscard]] bool is_started(Device device) const { return slots_.at(index(device)).runner.has_value(); }
    /// Lets the next job look again for a GPU that was not found.
    void forget_missing_gpu();

    Greeting greeting(Device device);
    Offers offers(Device device, const Series& series, Index size);

    struct Outcome {
        Result result;
        bool timed_out = false;
    };
    /// A runner's fault becomes the result's status.
    Outcome measure(const Case& to_measure, const Budget& budget, double wait_seconds);
    /// Throws RunnerError if the runner fails.
    Ceilings ceilings(Device device);

    /// Whether other programs have lately used enough of the CPU to slow this many threads.
    bool is_disturbed(int threads);

private:
    struct Slot {
        std::optional<Runner> runner;
        /// It greeted with no GPU, and so has no process and needs none.
        bool without_gpu = false;
        int faults_in_a_row = 0;
        std::string last_fault;
    };

    static std::size_t index(Device device) { return static_cast<std::size_t>(device); }
    Runner& ready(Device device);
    void pause_before(Device device);
    void count_fault(Device device, const std::string& fault);

    std::filesystem::path folder_;
    int gpu_index_ = 0;
    std::stop_token stop_;
    std::array<Slot, 2> slots_;
    LoadMonitor load_;
    Device last_device_ = Device::cpu;
    double last_answer_seconds_ = 0;
};

} // namespace breakeven
