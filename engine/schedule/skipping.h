#pragma once

#include <optional>
#include <string>

#include "engine/predict/time_model.h"

namespace breakeven::schedule {

/// Why the case cannot fit even an idle machine. The runners check what is free at the moment.
std::optional<std::string> too_large(const Case& to_measure, const Machine& machine);

/// Why a case whose calls are predicted to take this long is not to be run.
std::optional<std::string> too_slow(const Case& to_measure, double call_seconds, double limit_seconds,
                                    const Machine& machine, const predict::TimeModel& model);

} // namespace breakeven::schedule
