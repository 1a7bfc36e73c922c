#pragma once

#include "engine/runners/load_watch.h"
#include "engine/runners/runner.h"

namespace breakeven::runners {

/// Any number of runners, kept alive. A case goes to the first whose greeting says that it can run it. The pool starts
/// one again after a fault, and keeps one's work from touching another's. Any call may throw Stopped, or
/// std::runtime_error for a runner that fails again and again, unless that one only hosts a library.
class RunnerPool {
public:
    RunnerPool() = default;
    RunnerPool(const RunnerPool&) = delete;
    RunnerPool& operator=(const RunnerPool&) = delete;

    /// Begins a job, with the token that stops it. Runners that the last job had too stay alive.
    void begin(const std::vector<RunnerProgram>& programs, std::stop_token stop);

    /// Starts the device's runners unless they are alive, and does not wait for them.
    void start(Device device);
    [[nodiscard]] bool is_started(Device device) const;
    /// Lets the next job try again those that had nothing to run, as without a GPU.
    void forget_unavailable();

    /// Of the device's runners, in order. The first describes the device, and measures its ceilings.
    std::vector<protocol::Greeting> greetings(Device device);
    // A runner of the user's code takes no part in the calls above, and none in those below until it has been loaded.

    /// Starts it, so that it can get ready while its code is compiled.
    void start(const RunnerProgram& program);
    /// Does not wait.
    void load(const RunnerProgram& program, const protocol::LoadRequest& request);
    protocol::Greeting greeting(const RunnerProgram& program);
    /// Lists the implementations of `greeting` for it, and fails each of their cases with the greeting's `fault`.
    void fail(const RunnerProgram& program, const protocol::Greeting& greeting);
    /// After a job: starts each afresh, so that the next run of an edited file does not wait for CUDA or an import.
    void renew_code_runners();

    protocol::Offers offers(Device device, const Series& series, Index size);

    struct Outcome {
        Result result;
        bool timed_out = false;
    };
    /// A runner's fault becomes the result's status.
    Outcome measure(const Case& to_measure, const Budget& budget, double wait_seconds,
                    const std::optional<protocol::Profiling>& profiling = {});
    /// Throws RunnerError if the runner fails.
    Ceilings ceilings(Device device);

    [[nodiscard]] LoadWatch& other_programs() { return load_; }

private:
    struct Slot {
        RunnerProgram program;
        std::optional<Runner> runner;
        /// The last that it gave, which outlives a crash.
        std::optional<protocol::Greeting> greeting;
        int faults_in_a_row = 0;
        std::string last_fault;
        /// What it is sent each time that it starts.
        std::optional<protocol::LoadRequest> code;

        [[nodiscard]] bool unavailable() const { return greeting && greeting->implementations.empty(); }
        void start();
        void count_fault(const std::string& fault);
    };

    std::vector<Slot*> slots_of(Device device, bool with_code = false);
    Slot& slot_of(const RunnerProgram& program) { return *std::ranges::find(slots_, program, &Slot::program); }
    [[nodiscard]] int gpu_runners() const;
    Slot& slot_for(const Case& to_measure);
    const protocol::Greeting& greet(Slot& slot);
    Runner& ready(Slot& slot);
    [[nodiscard]] LoadWatch new_load_watch() const;
    void note_load(Result& result);

    std::stop_token stop_;
    std::vector<Slot> slots_;
    LoadWatch load_ = new_load_watch();
};

} // namespace breakeven::runners
