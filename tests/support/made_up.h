#pragma once

#include <algorithm>
#include <string>

#include "engine/operations/operation.h"
#include "engine/recording/recording.h"
#include "tests/support/builtin.h"

// Machines and results with round figures, so that a test can say what the analysis must find.
namespace breakeven::made_up {

inline Series series(const std::string& operation, const Precision& precision = catalogue::f64) {
    const Shared<Operation> row = operation_named(operation);
    return {row,
            row->default_shape,
            {},
            precision,
            row->transposes.front(),
            {},
            {row->sparse ? Sparsity::stencil : Sparsity::none}};
}

inline recording::Recording server() {
    return {.breakeven_version = "0.1.0",
            .started = "2026-01-31T09:30:00Z",
            .machine = {.cpu = {"Server CPU", "AVX-512", "SkylakeX", 16, 32'000'000, 128'000'000'000},
                        .gpu = Gpu{"Server GPU", 0, "9.0", "PCIe 5.0 ×16", 50'000'000, 80'000'000'000}},
            .ceilings = {.cpu = CpuCeilings{{80e9, 400e9, 1.2e12, 600e9}, {10e9, 40e9, 100e9, 50e9}},
                         .gpu = GpuCeilings{.roofs = {3e12, 6e12, 50e12, 50e12},
                                            .tf32_flops = 400e12,
                                            .pinned = {40e9, 40e9, 8e-6},
                                            .pageable = {5e9, 5e9, 10e-6},
                                            .launch_seconds = 10e-6,
                                            .startup_seconds = 0.4}}};
}

/// Its GPU is slower in f64 than its CPU, and its link is narrow.
inline recording::Recording laptop() {
    return {.machine = {.cpu = {"Laptop CPU", "AVX2", "Haswell", 4, 8'000'000, 16'000'000'000},
                        .gpu = Gpu{"Laptop GPU", 0, "7.5", "PCIe 3.0 ×4", 1'000'000, 4'000'000'000, true}},
            .ceilings = {.cpu = CpuCeilings{{28e9, 200e9, 400e9, 200e9}, {14e9, 50e9, 100e9, 50e9}},
                         .gpu = GpuCeilings{.roofs = {128e9, 400e9, 2.56e12, 80e9},
                                            .pinned = {3e9, 3e9, 8e-6},
                                            .pageable = {2.5e9, 2.5e9, 10e-6},
                                            .launch_seconds = 10e-6,
                                            .startup_seconds = 0.3}}};
}

inline Result timed(const Case& measured, double seconds) {
    return {.measured = measured,
            .routine = measured.implementation->id + " routine",
            .sample_seconds = {seconds * 0.99, seconds, seconds, seconds, seconds * 1.01},
            .total_seconds = {seconds, seconds * 0.99, seconds * 1.01},
            .error = 2e-16,
            .looped = measured.implementation->looped,
            .work = work_of(measured.problem())};
}

inline Result on_cpu(const Series& series, Index size, double seconds, const std::string& implementation = "openblas",
                     int threads = 16) {
    return timed({series, size, Device::cpu, implementation_named(implementation), {}, threads}, seconds);
}

struct Phases {
    double h2d = 0;
    double kernel = 0;
    double d2h = 0;
    double waiting = 0;
};

inline Result on_gpu(const Series& series, Index size, Transfer transfer, Phases phases,
                     const std::string& implementation = "cublas") {
    const double computed = phases.h2d + phases.kernel;
    Result result = timed({series, size, Device::gpu, implementation_named(implementation), transfer},
                          computed + phases.d2h + phases.waiting);
    result.trace = Trace{result.total_seconds.median, {{Phase::kernel, phases.h2d, computed}}};
    if (transfer != Transfer::resident) {
        result.trace->spans.insert(result.trace->spans.begin(), {Phase::h2d, 0, phases.h2d});
        result.trace->spans.push_back({Phase::d2h, computed, computed + phases.d2h});
    }
    return result;
}

inline void plan(recording::Recording& recording, const Series& series, const Sizes& sizes) {
    recording.plan.studies.push_back({.operation = series.operation,
                                      .shape = series.shape,
                                      .batch = series.batch,
                                      .sizes = sizes,
                                      .precisions = {series.precision},
                                      .transposes = {series.transpose},
                                      .transfers = {Transfer::pageable, Transfer::pinned, Transfer::resident},
                                      .devices = {Device::cpu, Device::gpu}});
}

/// Plans and measures a series on a machine whose libraries reach nine tenths of its ceilings, and Eigen half of that.
inline recording::Recording swept(recording::Recording recording, const Series& series, const Sizes& sizes) {
    plan(recording, series, sizes);
    const GpuCeilings gpu = *recording.ceilings.gpu;
    const int threads = recording.machine.cpu.threads;
    for (const Index size : recording.plan.studies.back().planned_sizes()) {
        const Work work = work_of(series.at(size));
        const auto seconds_on = [&](const Roofs& roofs) {
            const double flops = series.precision == catalogue::f64 ? roofs.f64_flops : roofs.f32_flops;
            return std::max(work.flop_count / flops, work.moved_bytes() / roofs.memory_bytes_per_second) / 0.9;
        };
        const Series cpu_series = series.on_cpu();
        const double cpu_seconds = seconds_on(recording.ceilings.cpu->roofs);
        recording.results.push_back(on_cpu(cpu_series, size, cpu_seconds, "openblas", threads));
        recording.results.push_back(on_cpu(cpu_series, size, 2 * cpu_seconds, "eigen", threads));
        const double kernel = 5e-6 + seconds_on(gpu.roofs);
        for (const auto& [transfer, link] :
             {std::pair{Transfer::pageable, gpu.pageable}, {Transfer::pinned, gpu.pinned}}) {
            recording.results.push_back(
                on_gpu(series, size, transfer,
                       {2 * link.latency_seconds + work.input_bytes / link.h2d_bytes_per_second, kernel,
                        link.latency_seconds + work.output_bytes / link.d2h_bytes_per_second, 5e-6}));
        }
        recording.results.push_back(on_gpu(series, size, Transfer::resident, {.kernel = kernel, .waiting = 5e-6}));
        recording.results.back().queued_seconds = kernel - 2e-6;
    }
    return recording;
}

/// A pageable gemm in which the GPU has that speed-up at each size. There are no ceilings.
inline recording::Recording with_speedups(const std::vector<std::pair<Index, double>>& speedups) {
    recording::Recording recording{.machine = server().machine};
    for (const auto& [size, speedup] : speedups) {
        recording.results.push_back(on_cpu(series("gemm"), size, 1e-3 * speedup));
        recording.results.push_back(on_gpu(series("gemm"), size, Transfer::pageable, {.h2d = 8e-4, .kernel = 2e-4}));
    }
    return recording;
}

} // namespace breakeven::made_up
