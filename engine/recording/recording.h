#pragma once

#include <string>
#include <vector>

#include "engine/model/ceilings.h"
#include "engine/model/machine.h"
#include "engine/model/plan.h"
#include "engine/model/result.h"

namespace breakeven {

/// One run: what was asked, where, and what came of it. Everything shown or exported is a function of this.
struct Recording {
    std::string breakeven_version;
    std::string started; ///< UTC, as "2026-01-31T09:30:00Z".
    Plan plan;
    Machine machine;
    Ceilings ceilings;
    /// In the order measured, and at most one for each case.
    std::vector<Result> results;

    bool operator==(const Recording&) const = default;
};

} // namespace breakeven
