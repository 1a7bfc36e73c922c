#pragma once

#include <chrono>

namespace breakeven::platform {

/// Seconds on a clock that never goes back.
inline double now_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace breakeven::platform
