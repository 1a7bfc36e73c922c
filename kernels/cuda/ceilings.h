#pragma once

#include "engine/model/ceilings.h"
#include "kernels/cuda/routine.h"

namespace breakeven::cuda {

/// All but the start-up cost, which can be seen only once. Takes about a second.
GpuCeilings measure_ceilings(Context& gpu);

} // namespace breakeven::cuda
