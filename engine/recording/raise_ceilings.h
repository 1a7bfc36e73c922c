#pragma once

#include "engine/recording/recording.h"

namespace breakeven::recording {

/// Raises each ceiling that the result clearly beats. Its output was checked, so the hardware can do that much.
void raise_ceilings(Ceilings& ceilings, const Machine& machine, const Result& result);

/// Appends it, and raises the ceilings that it beats.
inline void add_result(Recording& recording, Result result) {
    raise_ceilings(recording.ceilings, recording.machine, result);
    recording.results.push_back(std::move(result));
}

} // namespace breakeven::recording
