#pragma once

#include <optional>
#include <vector>

// A virtual CPU is usually one hyperthread. Another guest on its sibling can slow it by 1.6×, and the operating system
// shows no load.
namespace breakeven::measure {

/// Takes a few microseconds: the time of a loop that needs the whole core, over that of one that mostly waits for its
/// own results. A busy sibling raises it, and the clock speed does not change it.
double read_contention();

/// Judges readings by the quietest spell that it has seen.
class SharedCoreDetector {
public:
    /// Whether the core was shared for most of the readings, which were taken between the samples of one case.
    bool was_shared(const std::vector<double>& contention);

private:
    std::optional<double> quiet_contention_;
};

} // namespace breakeven::measure
