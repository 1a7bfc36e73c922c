#pragma once

#include "engine/input/typed_plan.h"
#include "engine/recording/recording.h"

namespace breakeven {

/// A recording of a machine that does not exist, from formulas. A range gets `sizes` sizes. Each size has Eigen,
/// OpenBLAS and, if `gpu`, cuBLAS in each of the plan's modes.
Recording synthetic_recording(const Plan& plan, int sizes = 15, bool gpu = true);

inline Recording synthetic_recording(const TypedPlan& typed = {.operation = "gemm"}, int sizes = 15, bool gpu = true) {
    return synthetic_recording(parse_plan(typed), sizes, gpu);
}

} // namespace breakeven
