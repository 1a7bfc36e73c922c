#pragma once

#include <optional>

#include "engine/predict/history.h"
#include "engine/schedule/candidates.h"

// A CPU case is left out when its own times at other sizes predict it to be well behind a case with at least as many
// threads. Many threads lose at small sizes and win later, so they never yield to fewer: a dropped winner would favour
// the GPU. A library yields to our own routines only where it is slow, since a verdict also speaks for those who have
// only the library.
namespace breakeven::schedule {

/// A case is dropped only for a rival that has a time at its size. A forecast of what a size will cost has none yet.
enum class RivalTimes { measured, predicted };

/// Its predicted time over the best of those rivals'. Above its own sizes, that is no more than its last lag behind a
/// rival times the ratio of their threads. Empty if it must be measured, or its own times cannot tell.
std::optional<double> predicted_slowdown(const Candidate& candidate, const predict::History& history,
                                         RivalTimes rivals = RivalTimes::measured);

/// Well behind is twice as slow. For a case that may be trimmed, the factor falls towards 1.25 as its calls get longer,
/// which also makes them easier to predict.
///
/// A GPU case with copies is dropped if the resident times show that it would not beat a library's by 5%, or would lose
/// to another of ours.
bool is_dropped(const Candidate& candidate, const predict::History& history, RivalTimes rivals = RivalTimes::measured);

/// Orders a size's cases so that each comes after those that it may be dropped for. The user's code is first. Then come
/// the CPU's, from most threads to fewest and by predicted time, and then the GPU's.
void put_likely_winners_first(std::vector<Candidate>& candidates, const predict::History& history);

} // namespace breakeven::schedule
