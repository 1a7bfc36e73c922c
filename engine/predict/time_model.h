#pragma once

#include <optional>

#include "engine/recording/recording.h"

// What the ceilings alone say about a problem.
namespace breakeven {

double peak_flops(const Roofs& roofs, Precision precision);
double peak_flops(const GpuCeilings& gpu, Precision precision);

/// Staged and overlapped copies go through pinned memory.
const Link& link_of(const GpuCeilings& gpu, Transfer transfer);

/// For a copy of that size to the GPU.
double h2d_bytes_per_second(const Link& link, double bytes);

/// The quotient, or 0 for a divisor of 0, which stands for a figure that was not measured.
double over_known(double amount, double divisor);

/// How many operands are copied each way, each copy with its own latency.
struct CopyCounts {
    double h2d = 0;
    double d2h = 0;
};

CopyCounts copy_counts(const Problem& problem);

bool fits_in_cache(const Problem& problem, Device device, const Machine& machine);

/// The least time that each ceiling allows.
struct LeastTimes {
    double h2d_seconds = 0;
    double d2h_seconds = 0;
    double memory_seconds = 0;
    double arithmetic_seconds = 0;
    bool overlapped = false;

    [[nodiscard]] double kernel_seconds() const;
    [[nodiscard]] double copy_seconds() const;
    [[nodiscard]] double seconds() const;
};

/// On the GPU in that mode, or on the CPU with none. Empty if the device's ceilings are not known.
std::optional<LeastTimes> least_times_of(const Problem& problem, std::optional<Transfer> transfer,
                                         const Recording& recording);

/// What a good library may be expected to take, latencies included: usually right to a factor of three.
std::optional<double> modelled_seconds(const Problem& problem, std::optional<Transfer> transfer,
                                       const Recording& recording);
std::optional<double> modelled_one_thread_seconds(const Problem& problem, const Recording& recording);

} // namespace breakeven
