#include "engine/predict/time_model.h"

#include <algorithm>
#include <cmath>

#include "engine/model/fftw_planning.h"
#include "engine/model/sample_counts.h"
#include "engine/operations/operation.h"

namespace breakeven::predict {
namespace {

/// The cache ceiling is that of each core's own cache. The shared level is nearer to main memory.
constexpr double own_cache_bytes = 1e6;

LeastTimes least_kernel_times(const Work& work, const Roofs& roofs, double flops, bool cached) {
    const double bandwidth = std::max(roofs.memory_bytes_per_second, cached ? roofs.cache_bytes_per_second : 0);
    return {.memory_seconds = over_known(work.moved_bytes(), bandwidth),
            .arithmetic_seconds = over_known(work.flop_count, flops)};
}

void fill_in(double& figure, double assumed) {
    figure = figure > 0 ? figure : assumed;
}

void fill_in(Roofs& roofs, double bytes_per_second, double f32_flops, double f64_flops) {
    fill_in(roofs.memory_bytes_per_second, bytes_per_second);
    fill_in(roofs.f32_flops, f32_flops);
    fill_in(roofs.f64_flops, f64_flops);
}

} // namespace

double peak_flops(const Roofs& roofs, const Precision& precision) {
    const std::string& ceiling = stored_type(precision)->ceiling;
    for (const auto& [name, flops] : {std::pair{"f32", roofs.f32_flops}, {"f64", roofs.f64_flops}}) {
        if (ceiling == name) {
            return flops;
        }
    }
    return 0;
}

double peak_flops(const GpuCeilings& gpu, const Precision& precision) {
    if (precision->ceiling == "f16") {
        return gpu.f16_flops.value_or(0);
    }
    return precision->ceiling == "tf32" && gpu.tf32_flops ? *gpu.tf32_flops : peak_flops(gpu.roofs, precision);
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

double columns_of(const Problem& problem) {
    return static_cast<double>(problem.operation->rectangular ? std::min(problem.rows, problem.cols) : problem.rows);
}

double over_known(double amount, double divisor) {
    return divisor > 0 ? amount / divisor : 0;
}

TimeModel::TimeModel(const Machine& machine, Ceilings ceilings)
    : ceilings_(std::move(ceilings)),
      default_threads_(machine.cpu.threads),
      cpu_cache_bytes_(static_cast<double>(machine.cpu.cache_bytes)),
      gpu_cache_bytes_(machine.gpu ? static_cast<double>(machine.gpu->cache_bytes) : 0) {}

TimeModel TimeModel::with_assumed_ceilings(const Machine& machine, const Ceilings& known) {
    CpuCeilings cpu = known.cpu.value_or(CpuCeilings{});
    fill_in(cpu.one_thread, 10e9, 60e9, 30e9);
    fill_in(cpu.roofs, 25e9, 60e9 * machine.cpu.threads, 30e9 * machine.cpu.threads);
    cpu.new_memory = cpu.new_memory.value_or(NewMemory{4e9, 1.5e9});
    GpuCeilings gpu = known.gpu.value_or(GpuCeilings{});
    fill_in(gpu.roofs, 200e9, 8e12, 200e9);
    fill_in(gpu.launch_seconds, 10e-6);
    for (const auto rate : {&Link::h2d_bytes_per_second, &Link::d2h_bytes_per_second}) {
        fill_in(gpu.pinned.*rate, 12e9);
        fill_in(gpu.pageable.*rate, 6e9);
    }
    return {machine, {cpu, gpu}};
}

bool TimeModel::fits_in_cache(const Work& work, Device device) const {
    return work.operand_bytes <= (device == Device::cpu ? cpu_cache_bytes_ : gpu_cache_bytes_);
}

std::optional<LeastTimes> TimeModel::least_times(const Work& work, const Precision& precision,
                                                 std::optional<Transfer> transfer) const {
    const auto& [cpu, gpu] = ceilings_;
    if (!transfer && cpu) {
        return least_kernel_times(work, cpu->roofs, peak_flops(cpu->roofs, precision),
                                  fits_in_cache(work, Device::cpu));
    }
    if (!transfer || !gpu) {
        return std::nullopt;
    }
    LeastTimes least =
        least_kernel_times(work, gpu->roofs, peak_flops(*gpu, precision), fits_in_cache(work, Device::gpu));
    if (transfer != Transfer::resident) {
        const Link& link = link_of(*gpu, *transfer);
        // The rate for the inputs alone, as if no output crowded them out of the CPU's cache.
        least.h2d_seconds = over_known(work.uploaded_bytes(), h2d_bytes_per_second(link, work.uploaded_bytes()));
        least.d2h_seconds = over_known(work.output_bytes, link.d2h_bytes_per_second);
        least.overlapped = transfer == Transfer::overlapped;
    }
    return least;
}

double TimeModel::page_fault_seconds(const Work& work, int threads) const {
    // From this size, glibc's malloc always asks the system for new pages.
    constexpr double least_mapped_bytes = 32 << 20;
    if (!ceilings_.cpu || !ceilings_.cpu->new_memory || work.output_bytes < least_mapped_bytes) {
        return 0;
    }
    const auto [all, one] = *ceilings_.cpu->new_memory;
    return over_known(work.output_bytes, std::min(all, one * threads));
}

double TimeModel::page_fault_seconds(const Work& work, Transfer transfer) const {
    return page_fault_seconds(work, transfer == Transfer::staged ? default_threads_ : 1);
}

double TimeModel::fresh_output_seconds(const Work& work, std::optional<Transfer> transfer, int threads) const {
    if (!transfer && ceilings_.cpu) {
        // An operand that is both input and result is read and written once more.
        const double in_out_bytes = std::max(0.0, work.moved_bytes() - work.operand_bytes);
        const Roofs& roofs = threads == 1 ? ceilings_.cpu->one_thread : ceilings_.cpu->roofs;
        const bool cached = work.operand_bytes + in_out_bytes <= threads * own_cache_bytes;
        return page_fault_seconds(work, threads) +
               least_kernel_times({.input_bytes = in_out_bytes, .output_bytes = in_out_bytes}, roofs, 0, cached)
                   .memory_seconds;
    }
    if (transfer == Transfer::staged) {
        return page_fault_seconds(work, *transfer);
    }
    if (!transfer || transfer == Transfer::resident || !ceilings_.gpu) {
        return 0;
    }
    // New memory is not pinned, whatever the mode.
    const auto download_seconds = [&](const Link& link) {
        return over_known(work.output_bytes, link.d2h_bytes_per_second);
    };
    return page_fault_seconds(work, *transfer) +
           std::max(0.0,
                    download_seconds(ceilings_.gpu->pageable) - download_seconds(link_of(*ceilings_.gpu, *transfer)));
}

double TimeModel::cpu_seconds(const Problem& problem, int threads, const Implementation& implementation) const {
    constexpr double call_overhead_seconds = 50e-9;
    constexpr double fork_seconds = 20e-6;
    constexpr double scalar_loop_flops = 1e9;

    const Work work = work_of(problem);
    const auto least_on = [&](const Roofs& roofs) {
        const bool cached = work.operand_bytes <= threads * own_cache_bytes;
        return least_kernel_times(work, roofs, peak_flops(roofs, problem.precision), cached).kernel_seconds();
    };
    const double alone = least_on(ceilings_.cpu->one_thread);
    const double allocating = work.fresh_output ? fresh_output_seconds(work, std::nullopt, threads) : 0;
    if (implementation.teaching) {
        return call_overhead_seconds + allocating + std::max(alone, work.flop_count / scalar_loop_flops);
    }
    // Efficiencies are those of 16 threads. One thread waits for no other, and reaches about the root of that share.
    const Efficiency& efficiency = problem.operation->efficiency;
    // A sort goes over its keys more often on the CPU than a GPU's radix sort does.
    const double passes =
        operations::traits_of(*problem.operation).sorts ? std::max(std::log2(problem.rows) / 2, 1.0) : 1;
    const double share = std::pow(efficiency.share_of_ceiling, std::min(0.5 + std::log2(threads) / 8, 1.0)) / passes;
    const double column_seconds = columns_of(problem) * efficiency.cpu_seconds_per_column;
    if (threads == 1) {
        return call_overhead_seconds + allocating + column_seconds / 10 + alone / share;
    }
    const double least = std::max(least_on(ceilings_.cpu->roofs), threads < default_threads_ ? alone / threads : 0);
    return fork_seconds + allocating + column_seconds + least / share;
}

double TimeModel::copy_seconds(const Problem& problem, Transfer transfer) const {
    const Work work = work_of(problem);
    const double latencies = (work.inputs + work.outputs) * link_of(*ceilings_.gpu, transfer).latency_seconds;
    return transfer == Transfer::resident ? 0
                                          : least_times(work, problem.precision, transfer)->copy_seconds() + latencies +
                                                (work.fresh_output ? fresh_output_seconds(work, transfer, 1) : 0);
}

std::optional<double> TimeModel::call_seconds(const Problem& problem, std::optional<Transfer> transfer,
                                              std::optional<int> threads, const Implementation& implementation) const {
    constexpr double teaching_kernel_slowness = 10;
    const std::optional<LeastTimes> least = least_times(work_of(problem), problem.precision, transfer);
    if (!least) {
        return std::nullopt;
    }
    if (!transfer) {
        return std::min(cpu_seconds(problem, 1, implementation),
                        cpu_seconds(problem, threads.value_or(default_threads_), implementation));
    }
    const Efficiency& efficiency = problem.operation->efficiency;
    const double slowness = implementation.teaching && !implementation.looped ? teaching_kernel_slowness : 1;
    const double calls = implementation.looped ? static_cast<double>(problem.batch) : 1;
    const double launches = calls * (1 + columns_of(problem) * efficiency.gpu_launches_per_column);
    return slowness * least->kernel_seconds() / efficiency.share_of_ceiling + launches * ceilings_.gpu->launch_seconds +
           copy_seconds(problem, *transfer);
}

double TimeModel::call_seconds(const Case& to_measure) const {
    return call_seconds(to_measure.problem(), to_measure.transfer, to_measure.threads, *to_measure.implementation)
        .value();
}

double least_case_seconds(const Case& to_measure, double call_seconds, const Budget& budget) {
    using namespace sample_counts;
    const int samples = call_seconds > long_sample_seconds(budget) ? fewest_long_samples : fewest_samples;
    const bool is_long = call_seconds > long_call_seconds(budget);
    const int traces = is_long ? 1 : fewest_traces;
    return call_seconds * ((is_long ? 1 : 2) + samples + (to_measure.device == Device::gpu ? traces : 0));
}

double plan_measuring_seconds(const Case& to_measure) {
    const Problem problem = to_measure.problem();
    return to_measure.implementation == "fftw" && fftw_planning::can_measure(problem)
               ? std::min(fftw_planning::most_seconds,
                          0.005 * std::sqrt(static_cast<double>(problem.rows * problem.cols)))
               : 0;
}

double usual_case_seconds(const Case& to_measure, double call_seconds, const Budget& budget) {
    const double sampling = budget.tolerance == 0 ? budget.seconds : budget.seconds / 2;
    const double attaching_cupti = to_measure.device == Device::gpu ? 0.012 : 0;
    const double planning = budget.estimates_plan ? 0 : plan_measuring_seconds(to_measure);
    const Work work = work_of(to_measure.problem());
    const double filling_and_checking = work.memory_bytes() / 6e9;
    // Before each call with copies, one thread puts back the inputs that the last call changed.
    const bool copies = to_measure.transfer.value_or(Transfer::resident) != Transfer::resident;
    const double restoring = copies ? work.restored_bytes / 12e9 : 0;
    return std::max(least_case_seconds(to_measure, call_seconds + restoring, budget), sampling) +
           sample_counts::warm_up_seconds + planning + attaching_cupti + filling_and_checking;
}

} // namespace breakeven::predict
