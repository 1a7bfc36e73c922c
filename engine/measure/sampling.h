#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "engine/model/case.h"
#include "engine/platform/clock.h"

namespace breakeven::measure {

/// Seconds on a steady clock. Tests pass their own.
using Clock = std::function<double()>;

/// The wall time of one call.
template <class Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The one sampling loop. `sample` returns one time. It is called at least 5 times (3 if each takes over 50 ms), then
/// until the median is known within the budget's tolerance or the budget's time has passed on `clock`.
std::vector<double> take_samples(const std::function<double()>& sample, const Budget& budget,
                                 const Clock& clock = platform::now_seconds);

/// The shortest of about `seconds` worth of calls, which is what a ceiling is made from.
double least_seconds_of(const std::function<void()>& work, double seconds);

} // namespace breakeven::measure
