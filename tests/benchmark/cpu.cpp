#include <fmt/core.h>

#include <algorithm>

#include "engine/model/units.h"
#include "tests/benchmark/measurer.h"

// Whether "CPU, best" is a fair opponent.
namespace breakeven::benchmark {
namespace {

constexpr Index gibibyte_count = Index{1} << 27;

std::vector<Series> dense_cases() {
    std::vector<Series> cases;
    for (const std::string operation : {"gemm", "lu", "cholesky", "solve"}) {
        for (const Index n : {64, 500, 4096}) {
            cases.push_back(series_of(operation, {n, operation == "solve" ? 1 : n, n}));
        }
    }
    return cases;
}

/// Each has 1 GiB of operands.
std::vector<Series> streaming_cases() {
    return {series_of("dot", {gibibyte_count / 2}), series_of("axpy", {gibibyte_count / 2}),
            series_of("muladd", {gibibyte_count / 3}), series_of("add", {6688, 6688}),
            series_of("gemv", {11584, 11584})};
}

std::string name_of(const Case& best) {
    return fmt::format("{} {} ({}, {})", best.series.operation->id, to_string(best.series.shape),
                       best.implementation->id, *best.threads);
}

} // namespace

void benchmark_cpu(Measurer& measurer) {
    const int threads = measurer.cpu.greeting().machine.cpu.threads;
    print_heading("\"CPU, best\" against OpenBLAS called directly");
    for (const Series& series : dense_cases()) {
        const Index n = series.at(1).rows;
        const Case best = measurer.best_on_cpu(series);
        const Timed on_one = measurer.reference("bare_cpu", series.operation->id, n, 1);
        const Timed on_all = measurer.reference("bare_cpu", series.operation->id, n, threads);
        const bool large = n > 1000;
        print_row(name_of(best),
                  compare(measurer.total_of(best), !large && on_one() < on_all() ? on_one : on_all, large ? 3 : 7),
                  {0.95});
    }

    print_heading("\"CPU, best\" on 1 GiB against a bare threaded loop");
    for (const Series& series : streaming_cases()) {
        const Case best = measurer.best_on_cpu(series);
        const Index count = series.at(1).rows * series.at(1).cols;
        print_row(
            name_of(best),
            compare(measurer.total_of(best), measurer.reference("bare_cpu", series.operation->id, count, threads)),
            {0.9});
    }
}

void benchmark_frameworks(Measurer& measurer) {
    const std::vector distances{series_of("distance", {4000, 120}), series_of("distance", {10'000, 2})};
    const auto framework = [&](const std::string& name, Index rows, Index cols) {
        return measurer.reference("frameworks.py", name, rows, cols);
    };
    print_heading("Distances against torch.cdist");
    for (const Series& series : distances) {
        const Problem problem = series.at(1);
        const Case best = measurer.best_on_cpu(series);
        print_row("CPU " + name_of(best),
                  compare(measurer.total_of(best), framework("torch.distance", problem.rows, problem.cols), 3), {1});
        if (measurer.gpu.greeting().machine.gpu) {
            const std::string method = problem.cols == 2 ? "direct" : "product";
            print_row(fmt::format("GPU distance {} ({})", to_string(series.shape), method),
                      compare(measurer.total_of(gpu_case(series, method)),
                              framework("cuda.distance", problem.rows, problem.cols), 3),
                      {problem.cols == 2 ? 4.0 : 1.0});
        }
    }

    fmt::print(
        "\n### NumPy and PyTorch on the CPU, one median each\n\n| Case | CPU, best | NumPy | PyTorch "
        "|\n|---|---|---|---|\n");
    std::vector<Series> cases = dense_cases();
    std::ranges::copy_if(streaming_cases(), std::back_inserter(cases),
                         [](const Series& series) { return series.operation != "muladd"; });
    for (const Series& series : cases) {
        const Problem p = series.at(1);
        const bool is_vector = p.operation == "dot" || p.operation == "axpy" || p.operation == "add";
        const auto time_in = [&](const std::string& library) {
            return format_seconds(framework(library + "." + p.operation->id, is_vector ? p.rows * p.cols : p.rows,
                                            is_vector ? 1 : p.rows)());
        };
        const Case best = measurer.best_on_cpu(series);
        const std::string ours = format_seconds(measurer.total_of(best)());
        // NumPy has no axpy without a temporary.
        const std::string numpy = p.operation == "axpy" ? "" : time_in("numpy");
        fmt::print("| {} | {} | {} | {} |\n", name_of(best), ours, numpy, time_in("torch"));
    }
}

} // namespace breakeven::benchmark
