#pragma once

#include <algorithm>

#include "engine/model/case.h"

// How long FFTW may measure its plans. The CPU's runner follows this, and the time model predicts by it.
namespace breakeven::inline model::fftw_planning {

/// When this is up, FFTW keeps the plan that it estimated to be best.
inline constexpr double most_seconds = 2;

/// How a routine's name ends if its plan was not measured.
inline constexpr const char* estimated = "estimated plan";

/// Measuring the plans for the longest of these sides takes nearly all of that time.
inline bool can_measure(const Problem& problem) {
    return std::max(problem.rows, problem.cols) <= Index{1} << 17;
}

} // namespace breakeven::inline model::fftw_planning
