#pragma once

#include <string>
#include <vector>

#include "engine/model/ceilings.h"
#include "engine/model/machine.h"
#include "engine/model/plan.h"
#include "engine/model/result.h"

namespace breakeven {

/// Other hardware, relative to what was measured: 2 is twice as fast. Latencies stay as they are.
struct WhatIf {
    double link_speed = 1;
    double cpu_speed = 1;
    double gpu_speed = 1;

    bool operator==(const WhatIf&) const = default;
};

/// One run: what was asked, where, and what came of it. Everything shown or exported is a function of this.
struct Recording {
    std::string breakeven_version;
    std::string started; ///< UTC, as "2026-01-31T09:30:00Z".
    Plan plan;
    Machine machine;
    Ceilings ceilings;
    /// In the order measured, and at most one for each case.
    std::vector<Result> results;
    /// What the figures were modelled for, if they were. A modelled recording is never saved.
    WhatIf supposed;

    bool operator==(const Recording&) const = default;
};

} // namespace breakeven
