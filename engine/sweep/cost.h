#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/model/ceilings.h"
#include "engine/model/machine.h"
#include "engine/model/plan.h"

namespace breakeven {

/// What a run is expected to take. It is modelled, and good to a factor of about two.
struct Cost {
    std::size_t cases = 0;
    double seconds = 0;
    double host_bytes = 0; ///< For the largest case.
    double gpu_bytes = 0;
    /// Sentences on what will be slow or skipped.
    std::vector<std::string> warnings;
};

/// Quick enough to call on each keystroke. Ceilings that are not known yet are taken to be a laptop's.
Cost estimate_cost(const Plan& plan, const Machine& machine, const Ceilings& ceilings);

} // namespace breakeven
