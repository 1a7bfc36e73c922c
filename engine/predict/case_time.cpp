#include "engine/predict/case_time.h"

#include <algorithm>

#include "engine/catalogue/implementations.h"
#include "engine/operations/operation.h"

namespace breakeven {
namespace {

double roof_seconds(const Work& work, const Roofs& roofs, Precision precision) {
    const double flops = precision == Precision::f64 ? roofs.f64_flops : roofs.f32_flops;
    return std::max(work.flop_count / flops, work.moved_bytes() / roofs.memory_bytes_per_second);
}

double cpu_seconds(const Case& to_measure, const CpuCeilings& cpu) {
    const Problem problem = to_measure.problem();
    const Work work = work_of(problem);
    const double alone = roof_seconds(work, cpu.one_thread, problem.precision);
    const double together = std::max(alone / *to_measure.threads, roof_seconds(work, cpu.roofs, problem.precision));
    if (is_teaching(to_measure.implementation)) {
        return std::max(alone, work.flop_count / 1e9);
    }
    // A fifth of one factorisation does not spread over threads.
    return is_factorisation(problem) ? 2 * together + (problem.batch == 1 ? alone / 5 : 0) : 1.3 * together;
}

double kernel_seconds(const Case& to_measure, const GpuCeilings& gpu) {
    const Problem problem = to_measure.problem();
    const double roof = roof_seconds(work_of(problem), gpu.roofs, problem.precision);
    const bool factorisation = is_factorisation(problem);
    // A factorisation takes a step, about a quarter of a launch, for each column.
    const double launches = factorisation ? 2 + static_cast<double>(std::min(problem.rows, Index{1} << 16)) / 4 : 0.5;
    if (to_measure.implementation == "looped") {
        return roof + gpu.launch_seconds * launches * static_cast<double>(problem.batch);
    }
    const double slowness = is_teaching(to_measure.implementation) ? 10 : (factorisation ? 2 : 1.2);
    return slowness * roof + gpu.launch_seconds * (launches + 0.5);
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

bool is_factorisation(const Problem& problem) {
    return std::ranges::any_of(operands_of(problem), is_destroyed, &Operand::role);
}

Ceilings with_assumed_ceilings(const Ceilings& known, int cpu_threads) {
    CpuCeilings cpu = known.cpu.value_or(CpuCeilings{});
    fill_in(cpu.one_thread, 10e9, 60e9, 30e9);
    fill_in(cpu.roofs, 25e9, 60e9 * cpu_threads, 30e9 * cpu_threads);
    GpuCeilings gpu = known.gpu.value_or(GpuCeilings{});
    fill_in(gpu.roofs, 200e9, 8e12, 200e9);
    fill_in(gpu.launch_seconds, 10e-6);
    fill_in(gpu.pinned.h2d_bytes_per_second, 12e9);
    fill_in(gpu.pinned.d2h_bytes_per_second, 12e9);
    fill_in(gpu.pageable.h2d_bytes_per_second, 6e9);
    fill_in(gpu.pageable.d2h_bytes_per_second, 6e9);
    return {cpu, gpu};
}

double modelled_copy_seconds(const Case& to_measure, const Ceilings& complete) {
    if (to_measure.transfer.value_or(Transfer::resident) == Transfer::resident) {
        return 0;
    }
    const Link& link = to_measure.transfer == Transfer::pageable ? complete.gpu->pageable : complete.gpu->pinned;
    const Work work = work_of(to_measure.problem());
    return 2 * link.latency_seconds + work.input_bytes / link.h2d_bytes_per_second +
           work.output_bytes / link.d2h_bytes_per_second;
}

double modelled_call_seconds(const Case& to_measure, const Ceilings& complete) {
    constexpr double cpu_call_overhead_seconds = 3e-7;
    return to_measure.device == Device::cpu
               ? cpu_call_overhead_seconds + cpu_seconds(to_measure, *complete.cpu)
               : kernel_seconds(to_measure, *complete.gpu) + modelled_copy_seconds(to_measure, complete);
}

double least_case_seconds(const Case& to_measure, double call_seconds) {
    const bool slow = call_seconds > 0.05;
    const int traced = to_measure.device == Device::gpu ? (slow ? 1 : 3) : 0;
    return call_seconds * (1 + (slow ? 3 : 5) + traced);
}

double usual_case_seconds(const Case& to_measure, double call_seconds, const Budget& budget) {
    const double sampling = budget.tolerance == 0 ? budget.seconds : budget.seconds / 2;
    const double preparing = 0.005 + work_of(to_measure.problem()).memory_bytes() / 4e9;
    return std::max(least_case_seconds(to_measure, call_seconds), sampling) + preparing;
}

} // namespace breakeven
