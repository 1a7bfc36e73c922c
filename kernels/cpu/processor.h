#pragma once

#include "engine/model/ceilings.h"
#include "engine/model/machine.h"

namespace breakeven::cpu {

/// The CPU and the libraries that this runner uses.
Machine describe_processor();

/// Takes about a second.
CpuCeilings measure_ceilings();

} // namespace breakeven::cpu
