#pragma once

#include "engine/predict/history.h"
#include "engine/schedule/candidates.h"

namespace breakeven {

/// Whether the sizes measured so far show that the candidate cannot be the CPU's best at its own. In doubt it is not:
/// a dropped winner would flatter the GPU.
bool is_far_behind(const Candidate& candidate, const History& history);

/// Whether it may be left out, and was behind at the sizes beside its own, if not by enough to drop it.
bool is_outsider(const Candidate& candidate, const History& history);

/// Whether it may be left out, and other sizes predict it behind a time already measured at its own, or are too far off
/// to say. That is only a reason to try a nearer size first.
bool may_be_outrun(const Candidate& candidate, const History& history);

} // namespace breakeven
