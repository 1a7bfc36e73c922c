#pragma once

#include <vector>

#include "engine/analysis/rates.h"

namespace breakeven {

/// A stretch of measured sizes that begins and ends with one device clearly ahead, and in which the other never is.
struct Lead {
    Device winner = Device::cpu;
    SizeRange sizes;
};

/// A change of winner. Another run is expected to put it between `low` and `high`.
struct Crossing {
    double size = 0;
    double low = 0;
    double high = 0;
    /// Who is ahead after it.
    Device winner = Device::gpu;
};

/// Neighbouring leads have different winners, and `crossings[i]` lies between `leads[i]` and `leads[i + 1]`.
struct Race {
    std::vector<Lead> leads;
    std::vector<Crossing> crossings;
};

/// `ratios` are the GPU's speed-ups by increasing size.
Race race_of(const std::vector<Ratio>& ratios);

} // namespace breakeven
