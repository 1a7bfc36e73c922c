#pragma once

#include <functional>

#include "engine/model/problem.h"

namespace breakeven {

/// The least of physical cores, affinity and cgroup quota. Cores are OpenMP's places, where those are set.
int default_threads();

/// A ParallelFor on the default threads, for work outside the clock.
void parallel_for(Index count, Index grain, const std::function<void(Stretch)>& body);

/// Calls `body` once with each thread's number. One thread makes no OpenMP call. The first exception is rethrown.
void on_threads(int threads, const std::function<void(int)>& body);

} // namespace breakeven
