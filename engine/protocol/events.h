#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/recording/recording.h"

// What the engine tells its user, as plain values.
namespace breakeven {

/// What this machine is and has.
struct Survey {
    Machine machine;
    Ceilings ceilings;
    /// For each operation, the implementations in each runner's table. Without a GPU, the second is empty.
    std::map<std::string, std::vector<std::string>> cpu_implementations;
    std::map<std::string, std::vector<std::string>> gpu_implementations;
};

/// A run begins. The recording has no results yet; each Result that follows belongs at its end.
struct Started {
    Recording recording;
};

struct Progress {
    /// What is going on now: "gemm f64 at 512, GPU, cuBLAS, pinned", "Measuring the CPU's ceilings".
    std::string activity;
    /// From 0 to 1, and never going back within a run. Absent, like the time left, before the first case.
    std::optional<double> fraction;
    std::optional<double> seconds_left;
};

/// A sentence for the user that is not a result: a slow run ahead, or another Breakeven measuring.
struct Warning {
    std::string text;
};

enum class Job { survey, run };
enum class Ending { done, stopped, failed };

/// The last event of each job.
struct Finished {
    Job job = Job::run;
    Ending ending = Ending::done;
    std::string reason; ///< A sentence, if it failed.
};

using Event = std::variant<Survey, Started, Result, Progress, Warning, Finished>;
using Listener = std::function<void(Event)>;

} // namespace breakeven
