#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "engine/catalogue/scalar_types.h"
#include "engine/model/statistics.h"
#include "engine/model/units.h"
#include "engine/operations/operation.h"
#include "engine/platform/clock.h"
#include "tests/benchmark/measurer.h"

// Whether the GPU is used well.
namespace breakeven::benchmark {
namespace {

Comparison compare_modes(Measurer& measurer, const Series& series, Transfer ours, Transfer reference) {
    return compare(measurer.total_of(gpu_case(series, "cublas", ours)),
                   measurer.total_of(gpu_case(series, "cublas", reference)), 3);
}

double longest_lane_seconds(const Trace& trace) {
    return std::max(
        {trace.busy_seconds(Phase::h2d), trace.busy_seconds(Phase::kernel), trace.busy_seconds(Phase::d2h)});
}

/// The steps of intensity at which the kernel takes as long as the copy in.
Series balanced_intensity(Measurer& measurer) {
    constexpr Index rows = 1 << 24;
    constexpr Index trial_steps = 2048;
    const Trace trace =
        *measurer.measure(gpu_case(series_of("intensity", {rows, trial_steps}), "tuned", Transfer::pinned)).trace;
    const double steps = trial_steps * trace.busy_seconds(Phase::h2d) / trace.busy_seconds(Phase::kernel);
    return series_of("intensity", {rows, static_cast<Index>(steps)});
}

/// The time of one copy within ordinary memory, on all cores.
Timed host_copy(Index bytes, int threads) {
    auto memory = std::make_shared<std::vector<std::byte>>(2 * bytes, std::byte{1});
    return [=] {
        const double start = platform::now_seconds();
        std::vector<std::jthread> workers;
        for (Index share = bytes / threads, first = 0; first + share <= bytes; first += share) {
            workers.emplace_back([=] { std::memcpy(&(*memory)[bytes + first], &(*memory)[first], share); });
        }
        workers.clear();
        return platform::now_seconds() - start;
    };
}

struct GemvRow {
    std::string name;
    Comparison against_cublas;
    double share_of_ceiling = 0;
};

GemvRow measure_gemv(Measurer& measurer, Index short_side, bool tall, const Precision& precision, Transpose transpose) {
    const Index elements = 512'000'000 / (precision == catalogue::f64 ? 8 : 4);
    // With an odd short side the long one is odd too, so that no column is aligned.
    const Index long_side = (std::max(elements / short_side, short_side) / 64 + 1) * 64 + short_side % 2;
    const Series series =
        series_of("gemv", {tall ? long_side : short_side, tall ? short_side : long_side}, precision, transpose);
    std::string routine;
    const auto ours = [&] {
        const Result result = measurer.measure(gpu_case(series, "tuned"));
        routine = result.routine;
        return result.total_seconds.median;
    };
    const Comparison comparison = compare(ours, measurer.total_of(gpu_case(series, "cublas")), 3);
    return {fmt::format("{} {} {} ({})", to_string(series.shape), name_of(precision), name_of(transpose), routine),
            comparison, measurer.memory_floor(Device::gpu, series)() / comparison.ours_seconds};
}

} // namespace

void benchmark_transfers(Measurer& measurer) {
    print_heading("Hiding the copies");
    print_row("f64 dot of 2²⁶, staged against pageable",
              compare_modes(measurer, series_of("dot", {1 << 26}), Transfer::staged, Transfer::pageable), {5});
    print_row("f64 gemm at 8192, overlapped against pinned",
              compare_modes(measurer, series_of("gemm", {8192, 8192, 8192}), Transfer::overlapped, Transfer::pinned),
              {1.5});

    const Case intensity = gpu_case(balanced_intensity(measurer), "tuned", Transfer::overlapped);
    print_row(
        fmt::format("intensity {}, overlapped against its longest lane", to_string(intensity.series.shape)),
        compare(measurer.total_of(intensity), [&] { return longest_lane_seconds(*measurer.measure(intensity).trace); }),
        {1 / 1.2});
}

void benchmark_staging(Measurer& measurer) {
    constexpr Index bytes = Index{1} << 30;
    print_heading("Staged copies of 1 GiB, against the slower of a pinned copy and one within the host's memory");
    const Timed within_host = host_copy(bytes, measurer.cpu.greeting().machine.cpu.threads);
    // A dot product only uploads. One step of `intensity` also downloads as much.
    for (const auto& [name, series, copies] : {std::tuple{"Up", series_of("dot", {bytes / 16}), 1},
                                               {"Up and down", series_of("intensity", {bytes / 8, 1}), 2}}) {
        const auto copy_seconds = [&](Transfer transfer) {
            return measurer.total_of(gpu_case(series, copies == 1 ? "cublas" : "tuned", transfer))() / copies;
        };
        std::vector<double> pinned;
        std::vector<double> on_host;
        const Comparison comparison = compare([&] { return copy_seconds(Transfer::staged); },
                                              [&] {
                                                  return std::max(pinned.emplace_back(copy_seconds(Transfer::pinned)),
                                                                  on_host.emplace_back(within_host()));
                                              },
                                              3);
        const auto rate = [](double seconds) { return format_bytes_per_second(static_cast<double>(bytes) / seconds); };
        print_row(fmt::format("{}: {}; pinned {}, within the host {}", name, rate(comparison.ours_seconds),
                              rate(median(pinned)), rate(median(on_host))),
                  comparison, {0.9});
    }
}

void benchmark_kernels(Measurer& measurer) {
    print_heading("Our kernels, resident");
    for (const Transpose transpose : {Transpose::nn, Transpose::nt, Transpose::tn, Transpose::tt}) {
        const Series series = series_of("gemm", {3, 3, 3}, catalogue::f32, transpose, 1'000'000);
        print_row(
            fmt::format("A million 3×3 f32 products, {}, against cuBLAS", name_of(transpose)),
            compare(measurer.total_of(gpu_case(series, "tuned")), measurer.total_of(gpu_case(series, "cublas")), 3),
            {10});
    }
    for (const Precision& precision : {catalogue::f32, catalogue::f64}) {
        const Index count = (Index{1} << 30) / (precision == catalogue::f64 ? 8 : 4);
        for (const Series& series :
             {series_of("muladd", {count / 3}, precision), series_of("axpy", {count / 2}, precision),
              series_of("add", {8192, count / 3 / 8192}, precision)}) {
            print_row(
                fmt::format("{} {} on 1 GiB, against the memory ceiling", name_of(precision), series.operation->id),
                compare(measurer.total_of(gpu_case(series, "tuned")), measurer.memory_floor(Device::gpu, series), 3),
                {0.9});
        }
    }
    const Series steps = series_of("intensity", {1 << 24, 1024});
    print_row("intensity at 1024 steps, divergent against tuned",
              compare(measurer.total_of(gpu_case(steps, "divergent")), measurer.total_of(gpu_case(steps, "tuned")), 3));
}

void benchmark_gemv(Measurer& measurer) {
    print_heading("Resident gemv of 512 MB: tuned against cuBLAS");
    std::vector<GemvRow> rows;
    for (const Index short_side : {2, 3, 5, 16, 33, 69, 127, 256, 701, 1001, 5000, 20'000}) {
        for (const bool tall : {true, false}) {
            for (const Precision& precision : {catalogue::f32, catalogue::f64}) {
                for (const Transpose transpose : {Transpose::n, Transpose::t}) {
                    const GemvRow& row =
                        rows.emplace_back(measure_gemv(measurer, short_side, tall, precision, transpose));
                    print_row(fmt::format("{}: {:.0f}% of the ceiling", row.name, 100 * row.share_of_ceiling),
                              row.against_cublas, {0.97});
                }
            }
        }
    }
    const GemvRow worst = std::ranges::min(rows, {}, &GemvRow::share_of_ceiling);
    fmt::print("\nThe worst share of the memory ceiling is {:.0f}%, for {}. The target is 80%.\n",
               100 * worst.share_of_ceiling, worst.name);
}

} // namespace breakeven::benchmark
