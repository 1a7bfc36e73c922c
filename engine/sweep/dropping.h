#pragma once

#include "engine/sweep/history.h"
#include "engine/sweep/lineup.h"

namespace breakeven {

/// Whether the sizes measured so far show that the candidate cannot be the CPU's best at its own. In doubt it is not:
/// a dropped winner would flatter the GPU.
bool is_far_behind(const Candidate& candidate, const History& history);

} // namespace breakeven
