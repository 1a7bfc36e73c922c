#pragma once

#include <optional>
#include <vector>

namespace breakeven::soak {

/// What this program and its children hold at one moment.
struct Usage {
    double own_bytes = 0;    ///< Resident.
    double runner_bytes = 0; ///< Resident.
    /// In use on the first card, by anyone: a container does not show which process is which. Absent without
    /// nvidia-smi.
    std::optional<double> device_bytes;
    double descriptors = 0;
    double threads = 0;
    double children = 0;
};

Usage read_usage();

/// Prints whether each figure is flat, and returns whether all are. It needs four readings. The first is left out,
/// because it loads libraries. A leak raises every one of the last third above every one of the first; scatter does
/// not.
bool report_growth(const std::vector<Usage>& readings);

} // namespace breakeven::soak
