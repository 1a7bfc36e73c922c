#pragma once

#include "engine/model/ceilings.h"

namespace breakeven::cpu {

/// Takes about a second.
CpuCeilings measure_ceilings();

} // namespace breakeven::cpu
