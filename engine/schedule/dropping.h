#pragma once

#include <optional>

#include "engine/predict/history.h"
#include "engine/schedule/candidates.h"

namespace breakeven::schedule {

// A CPU case is left out when its own times at other sizes predict it to take twice as long
// as a case with at least as many threads took at that size. Many threads lose at small sizes and win later, so they
// never yield to fewer: a dropped winner would favour the GPU. A library never yields to our own
// routines, since a verdict also speaks for those who have only the library.

inline constexpr double dropping_factor = 2;

/// Its predicted time over the best of those rivals'. Empty if it must be measured, or its own times cannot tell.
std::optional<double> predicted_slowdown(const Candidate& candidate, const predict::History& history,
                                         const predict::History& own_times);

inline std::optional<double> predicted_slowdown(const Candidate& candidate, const predict::History& history) {
    return predicted_slowdown(candidate, history, history);
}

inline bool is_dropped(const Candidate& candidate, const predict::History& history) {
    return predicted_slowdown(candidate, history) >= dropping_factor;
}

} // namespace breakeven::schedule
