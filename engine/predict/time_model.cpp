#include "engine/predict/time_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "engine/operations/operation.h"

namespace breakeven {
namespace {

/// How near libraries come to the ceilings. A factorisation works through its columns one after another, and so pays
/// a latency for each.
struct Efficiency {
    std::string_view operation;
    double of_ceiling = 0.7;
    double gpu_launches_per_column = 0;
    double cpu_seconds_per_column = 0;
};

constexpr auto factorisations = std::to_array<Efficiency>({
    {"cholesky", 0.3, 0.06, 1e-6},
    {"lu", 0.25, 0.25, 4e-6},
    {"solve", 0.25, 0.25, 4e-6},
    {"qr", 0.15, 0.5, 20e-6},
    {"eigh", 0.1, 1.2, 40e-6},
    {"svd", 0.1, 3, 100e-6},
});

constexpr double cpu_call_seconds = 50e-9;
constexpr double cpu_fork_seconds = 20e-6;
/// The cache ceiling is that of each core's own cache. The shared level is nearer to main memory.
constexpr double own_cache_bytes = 1e6;

Efficiency efficiency_of(const Problem& problem) {
    const auto* found = std::ranges::find(factorisations, problem.operation, &Efficiency::operation);
    return found == factorisations.end() ? Efficiency{} : *found;
}

double columns_of(const Problem& problem) {
    const bool rectangular = problem.operation == "qr" || problem.operation == "svd";
    return static_cast<double>(rectangular ? std::min(problem.rows, problem.cols) : problem.rows);
}

LeastTimes least_kernel_times(const Work& work, const Roofs& roofs, double flops, bool cached) {
    const double bandwidth = std::max(roofs.memory_bytes_per_second, cached ? roofs.cache_bytes_per_second : 0);
    return {.memory_seconds = over_known(work.moved_bytes(), bandwidth),
            .arithmetic_seconds = over_known(work.flop_count, flops)};
}

LeastTimes least_cpu_times(const Problem& problem, const Roofs& roofs, bool cached) {
    return least_kernel_times(work_of(problem), roofs, peak_flops(roofs, problem.precision), cached);
}

double cpu_kernel_seconds(const Problem& problem, const Roofs& roofs, int threads) {
    const bool cached = work_of(problem).operand_bytes <= threads * own_cache_bytes;
    return least_cpu_times(problem, roofs, cached).kernel_seconds() / efficiency_of(problem).of_ceiling;
}

LeastTimes least_gpu_times(const Problem& problem, Transfer transfer, const GpuCeilings& gpu, const Machine& machine) {
    const Work work = work_of(problem);
    LeastTimes least = least_kernel_times(work, gpu.roofs, peak_flops(gpu, problem.precision),
                                          fits_in_cache(problem, Device::gpu, machine));
    if (transfer != Transfer::resident) {
        const Link& link = link_of(gpu, transfer);
        // As a floor, the rate for the inputs alone, as if no output crowded them out of the CPU's cache.
        least.h2d_seconds = over_known(work.input_bytes, h2d_bytes_per_second(link, work.input_bytes));
        least.d2h_seconds = over_known(work.output_bytes, link.d2h_bytes_per_second);
        least.overlapped = transfer == Transfer::overlapped;
    }
    return least;
}

} // namespace

double peak_flops(const Roofs& roofs, Precision precision) {
    return precision == Precision::f64 ? roofs.f64_flops : roofs.f32_flops;
}

double peak_flops(const GpuCeilings& gpu, Precision precision) {
    return precision == Precision::tf32 && gpu.tf32_flops ? *gpu.tf32_flops : peak_flops(gpu.roofs, precision);
}

const Link& link_of(const GpuCeilings& gpu, Transfer transfer) {
    return transfer == Transfer::pageable ? gpu.pageable : gpu.pinned;
}

double h2d_bytes_per_second(const Link& link, double bytes) {
    const std::vector<CopyRate>& rates = link.smaller_h2d;
    const auto above = std::ranges::lower_bound(rates, bytes, {}, &CopyRate::bytes);
    if (above == rates.end()) {
        return link.h2d_bytes_per_second;
    }
    if (above == rates.begin()) {
        return above->bytes_per_second;
    }
    const CopyRate& below = *std::prev(above);
    return std::lerp(below.bytes_per_second, above->bytes_per_second,
                     (bytes - below.bytes) / (above->bytes - below.bytes));
}

double over_known(double amount, double divisor) {
    return divisor > 0 ? amount / divisor : 0;
}

CopyCounts copy_counts(const Problem& problem) {
    CopyCounts counts;
    for (const Operand& operand : operands_of(problem)) {
        counts.h2d += is_input(operand.role) ? 1 : 0;
        counts.d2h += is_output(operand.role) ? 1 : 0;
    }
    return counts;
}

bool fits_in_cache(const Problem& problem, Device device, const Machine& machine) {
    const Index gpu_cache_bytes = machine.gpu ? machine.gpu->cache_bytes : 0;
    const Index cache_bytes = device == Device::cpu ? machine.cpu.cache_bytes : gpu_cache_bytes;
    return work_of(problem).operand_bytes <= static_cast<double>(cache_bytes);
}

double LeastTimes::kernel_seconds() const {
    return std::max(memory_seconds, arithmetic_seconds);
}

double LeastTimes::copy_seconds() const {
    return overlapped ? std::max(h2d_seconds, d2h_seconds) : h2d_seconds + d2h_seconds;
}

double LeastTimes::seconds() const {
    return overlapped ? std::max(copy_seconds(), kernel_seconds()) : copy_seconds() + kernel_seconds();
}

std::optional<LeastTimes> least_times_of(const Problem& problem, std::optional<Transfer> transfer,
                                         const Recording& recording) {
    const Ceilings& ceilings = recording.ceilings;
    if (transfer && ceilings.gpu) {
        return least_gpu_times(problem, *transfer, *ceilings.gpu, recording.machine);
    }
    if (!transfer && ceilings.cpu) {
        return least_cpu_times(problem, ceilings.cpu->roofs, fits_in_cache(problem, Device::cpu, recording.machine));
    }
    return std::nullopt;
}

std::optional<double> modelled_seconds(const Problem& problem, std::optional<Transfer> transfer,
                                       const Recording& recording) {
    const std::optional<LeastTimes> least = least_times_of(problem, transfer, recording);
    if (!least) {
        return std::nullopt;
    }
    const Efficiency efficiency = efficiency_of(problem);
    if (!transfer) {
        const double threaded =
            cpu_fork_seconds + columns_of(problem) * efficiency.cpu_seconds_per_column +
            cpu_kernel_seconds(problem, recording.ceilings.cpu->roofs, recording.machine.cpu.threads);
        return std::min(threaded, *modelled_one_thread_seconds(problem, recording));
    }
    const GpuCeilings& gpu = *recording.ceilings.gpu;
    double seconds = least->kernel_seconds() / efficiency.of_ceiling +
                     gpu.launch_seconds * (1 + columns_of(problem) * efficiency.gpu_launches_per_column);
    if (transfer != Transfer::resident) {
        const CopyCounts copies = copy_counts(problem);
        seconds += least->copy_seconds() + (copies.h2d + copies.d2h) * link_of(gpu, *transfer).latency_seconds;
    }
    return seconds;
}

std::optional<double> modelled_one_thread_seconds(const Problem& problem, const Recording& recording) {
    if (!recording.ceilings.cpu) {
        return std::nullopt;
    }
    return cpu_call_seconds + cpu_kernel_seconds(problem, recording.ceilings.cpu->one_thread, 1);
}

} // namespace breakeven
