#pragma once

#include <string>

#include "engine/model/plan.h"

namespace breakeven::report {

/// The shell command that repeats the run, leaving out what is the default. One line for each study.
std::string command_for(const Plan& plan);

} // namespace breakeven::report
