#pragma once

#include <optional>

#include "engine/recording/recording.h"

namespace breakeven::predict {

/// One phase's part of a GPU result's total time.
struct PhaseTime {
    double seconds = 0;
    /// What is left without its latency: the part that grows with the size, and that faster hardware would shorten.
    double working_seconds = 0;
};

/// The traced sample's phases, scaled to the total time. With overlap they sum to more than it.
struct TimeParts {
    PhaseTime h2d;
    PhaseTime kernel;
    PhaseTime d2h;
    /// The total over the traced time.
    double scale = 1;
    bool overlapped = false;
    /// What the work leaves of the total: launching, starting copies and waiting.
    double latency_seconds = 0;

    [[nodiscard]] double working_copy_seconds() const;
};

/// Empty without a trace.
std::optional<TimeParts> time_parts_of(const Result& result, const recording::Recording& recording);

} // namespace breakeven::predict
