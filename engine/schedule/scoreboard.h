#pragma once

#include "engine/catalogue/scalar_types.h"
#include "engine/model/plan.h"

namespace breakeven::schedule {

/// Every operation at its default sizes, less the costly ones: about a minute on a machine with a fast GPU.
Plan scoreboard_plan(const Precision& precision = catalogue::f64);

} // namespace breakeven::schedule
