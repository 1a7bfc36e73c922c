#pragma once

#include "engine/analysis/verdict.h"

namespace breakeven::analysis {

/// Whether the size lies strictly between the ends of the interval.
bool is_inside(const Ratio& ratio, const Crossing& crossing);

/// Whether a crossing's interval is wide because the curves stay close, and not for want of sizes.
bool is_tie(const Verdict& verdict, const Crossing& crossing);

/// Jagged curves may cross again just beside the crossing, after a lead that is only chance. This widens the interval
/// over those sizes, so that the leads beyond it are steady. A sharp crossing is left as it is.
void widen_over_nearby_ties(Verdict& verdict);

} // namespace breakeven::analysis
