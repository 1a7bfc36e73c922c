#pragma once

#include <deque>
#include <vector>

namespace breakeven::platform {

/// Running totals, in seconds, over the processors that this program may use.
struct LoadReading {
    double wall_seconds = 0;
    double busy_seconds = 0; ///< With what a hypervisor stole.
    double idle_seconds = 0;
    double own_seconds = 0; ///< This program and its runners.
    int processors = 0;
    std::vector<int> runner_ids;
};

LoadReading read_load(std::vector<int> runner_ids);

/// Sleeps until no other thread of this process uses the CPU, or for that long.
void wait_until_idle(double most_seconds);

/// Notices other programs that use the CPU.
class LoadMonitor {
public:
    /// Whether, over the last half second or so, others used enough to slow a case with this many threads.
    bool is_disturbed(LoadReading now, int threads);

private:
    std::deque<LoadReading> readings_;
};

} // namespace breakeven::platform
