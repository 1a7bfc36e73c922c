// Whether the phases are the card's own times, and whether tracing leaves the timed calls alone.
#include <fmt/core.h>

#include <cstdlib>

#include "tests/benchmark/measurer.h"

namespace breakeven::benchmark {
namespace {

Timed busy_in(Measurer& measurer, const Case& to_measure, Phase phase) {
    return [=, &measurer] { return measurer.measure(to_measure).trace.value().busy_seconds(phase); };
}

void print_within(const std::string& name, const Comparison& comparison, double fraction, double seconds) {
    print_row(name, comparison, within(std::max(fraction, seconds / comparison.reference_seconds)));
}

} // namespace

void benchmark_split(Measurer& measurer) {
    print_heading("The kernel of f64 gemm against a bare program's timestamps: 10% or 0.5 µs");
    for (const Index n : {64, 128, 320, 512, 1024, 2048}) {
        print_within(fmt::format("n = {}", n),
                     compare(busy_in(measurer, gpu_case(series_of("gemm", {n, n, n}), "cublas"), Phase::kernel),
                             measurer.reference("bare_timestamps", "gemm", n)),
                     0.1, 0.5e-6);
    }

    print_heading("Total time with CUPTI against without: 3% or 2 µs");
    setenv("BREAKEVEN_PHASE_CLOCK", "events", 1);
    runners::Runner by_events{runners::cuda_runner()};
    unsetenv("BREAKEVEN_PHASE_CLOCK");
    for (const Index n : {64, 512, 2048}) {
        for (const Transfer transfer : {Transfer::pageable, Transfer::pinned, Transfer::resident}) {
            const Case to_measure = gpu_case(series_of("gemm", {n, n, n}), "cublas", transfer);
            const auto without = [&] { return by_events.measure(to_measure).result.total_seconds.median; };
            print_within(fmt::format("gemm at {}, {}", n, name_of(transfer)),
                         compare(measurer.total_of(to_measure), without, 9), 0.03, 2e-6);
        }
    }

    print_heading("H2D of gemv 8192 × 8192 with A kept, against that of the vector alone");
    Series gemv = series_of("gemv", {8192, 8192});
    gemv.situation.keep = {"A"};
    // It has one input, as long as gemv's vector.
    const Case vector_alone = gpu_case(series_of("intensity", {8192, 1}), "tuned", Transfer::pinned);
    print_within("pinned",
                 compare(busy_in(measurer, gpu_case(gemv, "cublas", Transfer::pinned), Phase::h2d),
                         busy_in(measurer, vector_alone, Phase::h2d)),
                 0.1, 0.5e-6);
}

} // namespace breakeven::benchmark
