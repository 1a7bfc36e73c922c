#pragma once

#include <optional>
#include <string>

#include "engine/model/case.h"
#include "engine/model/ceilings.h"
#include "engine/model/machine.h"

namespace breakeven {

/// Why the case cannot fit even an idle machine. The runners check what is free at the moment.
std::optional<std::string> too_large(const Case& to_measure, const Machine& machine);

/// Why a case whose calls are predicted to take this long is not to be run. `complete` has every ceiling.
std::optional<std::string> too_slow(const Case& to_measure, double call_seconds, double limit_seconds,
                                    const Machine& machine, const Ceilings& complete);

} // namespace breakeven
