#pragma once

#include <string>

#include "engine/model/plan.h"

namespace breakeven {

/// The shell command that repeats a plan, without the flags that are at their defaults. A plan of several studies,
/// other than the scoreboard, gives a line for each.
std::string command_line(const Plan& plan);

} // namespace breakeven
