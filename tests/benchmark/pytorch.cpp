// With the MKL of the installed PyTorch as a rival, whether we see what a user of PyTorch sees.
#include <fmt/core.h>

#include <cstdlib>

#include "tests/benchmark/measurer.h"

namespace breakeven::benchmark {

void benchmark_pytorch(Measurer& /*shared*/) {
    const char* path = std::getenv("BREAKEVEN_TEST_MKL");
    if (path == nullptr) {
        throw std::runtime_error("Set BREAKEVEN_TEST_MKL to PyTorch's libtorch_cpu.so.");
    }
    Measurer measurer;
    measurer.mkl.emplace(runners::blas_runner({"mkl", path}));
    const auto compare_on_cpu = [&](const Series& series, const std::string& reference, Target target) {
        const Index n = series.at(1).rows;
        const Case best = measurer.best_on_cpu(series);
        const Comparison comparison =
            compare(measurer.total_of(best), measurer.reference(reference, "torch." + series.operation->id, n, n), 7);
        print_row(
            fmt::format("{} at {}: {}, {} threads", series.operation->id, n, best.implementation->label, *best.threads),
            comparison, target);
        return comparison;
    };

    print_heading("The CPU's best, with MKL, against PyTorch");
    for (const auto& [operation, n] : std::initializer_list<std::pair<std::string, Index>>{{"solve", 500},
                                                                                           {"solve", 2048},
                                                                                           {"cholesky", 500},
                                                                                           {"cholesky", 2048},
                                                                                           {"eigh", 500},
                                                                                           {"qr", 500},
                                                                                           {"svd", 500}}) {
        compare_on_cpu(series_of(operation, {n, operation == "solve" ? 1 : n}), "frameworks.py", {0.95});
    }

    print_heading("With the result in new memory, against PyTorch");
    Series cholesky = series_of("cholesky", {4096});
    cholesky.situation.fresh_output = true;
    const std::string allocating = "frameworks.py --fresh-output";
    const Comparison cpu = compare_on_cpu(cholesky, allocating, within(0.25));
    const Comparison gpu = compare(measurer.total_of(gpu_case(cholesky, "cusolver", Transfer::pageable)),
                                   measurer.reference(allocating, "torch_copying.cholesky", 4096, 4096), 7);
    print_row("cholesky at 4096: cuSOLVER, pageable", gpu, within(0.25));
    fmt::print("\nOur winner is the {}, and PyTorch's the {}.\n", cpu.ours_seconds < gpu.ours_seconds ? "CPU" : "GPU",
               cpu.reference_seconds < gpu.reference_seconds ? "CPU" : "GPU");
}

} // namespace breakeven::benchmark
