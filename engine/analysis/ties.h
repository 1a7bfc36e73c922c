#pragma once

#include "engine/analysis/verdict.h"

namespace breakeven::analysis {

/// Whether the size lies strictly between the ends of the interval.
bool is_inside(const Ratio& ratio, const Crossing& crossing);

/// Whether a crossing's interval is wide because the curves stay close, and not for want of sizes.
bool is_tie(const Verdict& verdict, const Crossing& crossing);

/// On jagged curves, chance decides whether a short lead parts the one crossing from more contest beside it. This takes
/// that contest into the interval, so that the leads beyond it are steady. A sharp crossing is left as it is.
void widen_over_nearby_ties(Verdict& verdict);

} // namespace breakeven::analysis
