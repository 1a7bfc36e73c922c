#pragma once

#include <algorithm>

#include "engine/model/case.h"

// How many calls a case takes at least. The sampling loop follows these, and the time model predicts by them.
namespace breakeven::inline model::sample_counts {

inline constexpr int fewest_samples = 5;
inline constexpr int fewest_long_samples = 3;
inline constexpr int fewest_traces = 3;
/// Long enough to wake threads and bring the clock speed back after a quiet gap.
inline constexpr double warm_up_seconds = 2e-3;

/// A sample is long above this time: 50 ms, or less with a budget below the default.
constexpr double long_sample_seconds(const Budget& budget) {
    return std::clamp(2.5 * budget.seconds, 0.01, 0.05);
}

/// A call above this time needs no warm-up but the first call, and is traced only once.
constexpr double long_call_seconds(const Budget& budget) {
    return long_sample_seconds(budget) / 2;
}

} // namespace breakeven::inline model::sample_counts
