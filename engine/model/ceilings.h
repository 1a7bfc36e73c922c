#pragma once

#include <optional>
#include <vector>

namespace breakeven::inline model {

/// The best rates measured on one device, using all of it. `flops` are per second.
struct Roofs {
    double memory_bytes_per_second = 0;
    double cache_bytes_per_second = 0;
    double f32_flops = 0;
    double f64_flops = 0;

    bool operator==(const Roofs&) const = default;
};

struct CpuCeilings {
    Roofs roofs;
    Roofs one_thread;
    /// Other programs were using the CPU, so these may be low.
    bool disturbed = false;

    bool operator==(const CpuCeilings&) const = default;
};

struct CopyRate {
    double bytes = 0;
    double bytes_per_second = 0;

    bool operator==(const CopyRate&) const = default;
};

/// Large copies to and from one kind of host memory.
struct Link {
    double h2d_bytes_per_second = 0;
    double d2h_bytes_per_second = 0;
    /// A copy of a few bytes, through to synchronisation.
    double latency_seconds = 0;
    /// By rising size; empty for pinned memory. A copy from ordinary memory is faster while it fits in the CPU's cache.
    std::vector<CopyRate> smaller_h2d;

    bool operator==(const Link&) const = default;
};

struct GpuCeilings {
    Roofs roofs;
    std::optional<double> tf32_flops;
    Link pinned;
    Link pageable;
    /// An empty kernel, through to synchronisation.
    double launch_seconds = 0;
    /// Making the context and the library handles, which a program pays once.
    double startup_seconds = 0;
    /// Other programs were using the CPU, so the pageable link and the latencies may be worse than they can be.
    bool disturbed = false;

    bool operator==(const GpuCeilings&) const = default;
};

/// What the hardware can do, as measured.
struct Ceilings {
    std::optional<CpuCeilings> cpu;
    std::optional<GpuCeilings> gpu;

    [[nodiscard]] bool disturbed() const { return (cpu && cpu->disturbed) || (gpu && gpu->disturbed); }
    bool operator==(const Ceilings&) const = default;
};

} // namespace breakeven::inline model
