#pragma once

#include <random>

#include "engine/model/plan.h"

namespace breakeven::soak {

/// Any operation with any of its choices, at sizes whose operands take at most 25 MB.
Plan random_plan(std::mt19937& random);

} // namespace breakeven::soak
