#pragma once

#include <cstdint>
#include <vector>

namespace breakeven::platform {

/// The part of the processor that a program may use.
struct Topology {
    /// The numbers of each core's hardware threads. Fast cores come first.
    std::vector<std::vector<int>> cores;
    /// 0 where all cores are of one kind.
    int fast_cores = 0;
    /// Of every last-level cache that serves those cores: a processor of several dies has several.
    std::int64_t last_cache_bytes = 0;
    /// The second level of the first core.
    std::int64_t core_cache_bytes = 0;
};

/// Of those hardware threads, or with none of the calling thread's. A figure that the system hides is 0.
Topology read_topology(const std::vector<int>& processors = {});

} // namespace breakeven::platform
