#pragma once

#include "engine/model/plan.h"

namespace breakeven {

/// Every operation at its default sizes, less the costly ones: about a minute on a machine with a fast GPU.
Plan scoreboard_plan(Precision precision = Precision::f64);

} // namespace breakeven
