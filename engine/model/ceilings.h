#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace breakeven::inline model {

/// The best rates measured on one device, using all of it. `flops` are per second.
struct Roofs {
    double memory_bytes_per_second = 0;
    double cache_bytes_per_second = 0;
    double f32_flops = 0;
    double f64_flops = 0;

    [[nodiscard]] bool has_zero() const { return std::min({memory_bytes_per_second, f32_flops, f64_flops}) <= 0; }

    bool operator==(const Roofs&) const = default;
};

/// Writing to memory that was never used, where each page costs a fault.
struct NewMemory {
    double bytes_per_second = 0;
    double one_thread_bytes_per_second = 0;

    bool operator==(const NewMemory&) const = default;
};

struct CpuCeilings {
    Roofs roofs;
    Roofs one_thread;
    /// Other programs were using the CPU, so these may be low.
    bool disturbed = false;
    /// Heat or a quota slowed the CPU.
    bool throttled = false;
    /// A checked result beat one of them, which now has that result's rate.
    bool raised = false;
    std::optional<NewMemory> new_memory;

    /// Only a sound ceiling is cached, or rules a time out.
    [[nodiscard]] bool sound() const { return !disturbed && !throttled && !roofs.has_zero() && !one_thread.has_zero(); }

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
    /// Other programs were using the card.
    bool busy = false;
    /// Heat or its power supply slowed the card.
    bool throttled = false;
    bool raised = false;
    /// Of f16 and bf16, summed in f32.
    std::optional<double> f16_flops;

    /// The card's own ceilings are timed on the card, so a busy CPU does not touch them.
    [[nodiscard]] bool roofs_sound() const { return !busy && !throttled && !roofs.has_zero(); }
    [[nodiscard]] bool sound() const {
        return roofs_sound() && !disturbed &&
               std::min({pinned.h2d_bytes_per_second, pinned.d2h_bytes_per_second, pageable.h2d_bytes_per_second,
                         pageable.d2h_bytes_per_second}) > 0;
    }

    bool operator==(const GpuCeilings&) const = default;
};

/// What the hardware can do, as measured.
struct Ceilings {
    std::optional<CpuCeilings> cpu;
    std::optional<GpuCeilings> gpu;

    [[nodiscard]] bool sound() const { return (!cpu || cpu->sound()) && (!gpu || gpu->sound()); }
    bool operator==(const Ceilings&) const = default;
};

/// For ceilings that are not sound: "Other programs were using the CPU".
inline std::string_view why_unsound(const Ceilings& ceilings) {
    const CpuCeilings cpu = ceilings.cpu.value_or(CpuCeilings{});
    const GpuCeilings gpu = ceilings.gpu.value_or(GpuCeilings{});
    if (gpu.busy || cpu.disturbed || gpu.disturbed) {
        return gpu.busy ? "Other programs were using the GPU" : "Other programs were using the CPU";
    }
    return cpu.throttled || gpu.throttled ? "Heat, power or a quota slowed the machine" : "A rate came out as zero";
}

} // namespace breakeven::inline model
