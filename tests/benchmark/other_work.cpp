#include <fmt/format.h>

#include "engine/input/typed_plan.h"
#include "tests/benchmark/comparison.h"
#include "tests/benchmark/measurer.h"

// Transforms, sums, sorts, sparse products and the half and complex types, on the GPU against PyTorch.
namespace breakeven::benchmark {
namespace {

struct Row {
    input::TypedPlan typed;
    std::string on_gpu;

    [[nodiscard]] Series series() const { return input::parse_plan(typed).studies.front().series().front(); }
    [[nodiscard]] std::string label() const {
        return fmt::format("{} {} at {}", typed.operation, typed.precision, typed.shape);
    }

    [[nodiscard]] Timed under_pytorch(Measurer& measurer) const {
        const Problem problem = series().at(1);
        return measurer.reference("other_work.py", fmt::format("{}.{}", typed.operation, typed.precision), problem.rows,
                                  problem.cols);
    }
};

const std::vector<Row> rows{
    {{.operation = "fft", .shape = "2^20", .precision = "c64"}, "cufft"},
    {{.operation = "sum", .shape = "2^24", .precision = "f32"}, "cub"},
    {{.operation = "sort", .shape = "2^24", .precision = "f32"}, "cub"},
    {{.operation = "spmv", .shape = "2^22", .precision = "f64"}, "cusparse"},
    {{.operation = "gemm", .shape = "4096x4096x4096", .precision = "bf16"}, "cublas"},
    {{.operation = "gemm", .shape = "4096x4096x4096", .precision = "c64"}, "cublas"},
    {{.operation = "inverse", .shape = "1024", .precision = "f64"}, "cusolver"},
    {{.operation = "lstsq", .shape = "100000x50", .precision = "f64"}, "cusolver"},
};

} // namespace

void benchmark_other_work(Measurer& measurer) {
    print_heading("Resident, against PyTorch");
    for (const Row& row : rows) {
        print_row(row.label(),
                  compare(measurer.total_of(gpu_case(row.series(), row.on_gpu)), row.under_pytorch(measurer), 5),
                  {0.95});
    }
    const Result sum = measurer.measure(gpu_case(series_of("sum", {1 << 28}, catalogue::f32), "cub"));
    const double ceiling = measurer.gpu.ceilings().gpu.value().roofs.memory_bytes_per_second;
    fmt::print("\nResident sum of 1 GiB: {:.0f}% of the memory ceiling in the whole call (target 90%).\n",
               100 * sum.work.moved_bytes() / sum.total_seconds.median / ceiling);
}

} // namespace breakeven::benchmark
