#pragma once

#include "engine/recording/recording.h"

// One machine's CPU against another's recorded GPU.
namespace breakeven::recording {

/// The recording's CPU cases alone, at the sizes that its GPU has, for another machine to measure.
Plan cpu_plan_of(const Recording& recorded);

/// The GPU, its results and the plan of `recorded`, with the CPU and its results from `own`. Its machine says so.
Recording with_cpu_of(const Recording& recorded, const Recording& own);

} // namespace breakeven::recording
