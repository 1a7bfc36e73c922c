#pragma once

#include <functional>

#include "engine/model/problem.h"

namespace breakeven::measure {

/// The physical cores that affinity allows. They are OpenMP's places, where those are set.
int usable_cores();

/// Those cores, or fewer under a cgroup's quota.
int default_threads();

/// A ParallelFor on the default threads, for work outside the clock.
void parallel_for(Index count, Index grain, const std::function<void(IndexRange)>& body);

/// Calls `body` once with each thread's number. One thread makes no OpenMP call. The first exception is rethrown.
void on_threads(int threads, const std::function<void(int)>& body);

/// Idle OpenMP threads spin for about 9 ms, and one on a sibling hyperthread halves the speed of whatever runs there.
void end_idle_threads();

} // namespace breakeven::measure
