#include <fmt/core.h>

#include <algorithm>

#include "tests/benchmark/measurer.h"
#include "tests/support/builtin.h"

// Batches of 2²⁰ tiny matrices: our routines against the libraries and the memory ceiling.
namespace breakeven::benchmark {
namespace {

struct TinyOperation {
    std::string id;
    std::string nvidia;
    /// At order 3 in f32, or 0 for no target.
    double against_nvidia = 0;
    bool bound_by_memory = false;
};

const std::vector<TinyOperation> tiny_operations{
    {"solve", "cublas", 10, true},
    {"cholesky", "cusolver", 10, true},
    {"lu", "cublas", 0, true},
    {"inverse", "cublas", 0, true},
    {"qr", "cublas"},
    {"eigh", "cusolver", 50},
    {"svd", "cusolver", 200},
};

Series batch_of(const TinyOperation& operation, Index order = 3, const Precision& precision = catalogue::f32) {
    return series_of(operation.id, {order, operation.id == "solve" ? 1 : order}, precision, {}, 1 << 20);
}

Comparison against_nvidia(Measurer& measurer, const TinyOperation& operation, const Series& series, int pairs) {
    return compare(measurer.total_of(gpu_case(series, "tuned")), measurer.total_of(gpu_case(series, operation.nvidia)),
                   pairs);
}

void print_tiny_on_gpu(Measurer& measurer) {
    print_heading("2²⁰ f32 matrices of 3×3, resident");
    for (const TinyOperation& operation : tiny_operations) {
        const Series series = batch_of(operation);
        print_row(operation.id + " against NVIDIA's routine", against_nvidia(measurer, operation, series, 3),
                  {operation.against_nvidia});
        if (operation.bound_by_memory) {
            print_row(operation.id + " against the memory ceiling",
                      compare(measurer.total_of(gpu_case(series, "tuned")), measurer.memory_floor(Device::gpu, series)),
                      {0.6});
        }
    }
}

void print_tiny_on_cpu(Measurer& measurer) {
    print_heading("The same on the CPU, against the best library; 80% of the memory ceiling also meets the target");
    for (const TinyOperation& operation : tiny_operations) {
        const Series series = batch_of(operation);
        const Case library = measurer.best_on_cpu(series, /*libraries_alone=*/true);
        Case ours = library;
        ours.implementation = implementation_named("tuned");
        const Comparison comparison = compare(measurer.total_of(ours), measurer.total_of(library), 3);
        const double share = measurer.memory_floor(Device::cpu, series)() / comparison.ours_seconds;
        print_row(fmt::format("{} against {}: {:.0f}% of the ceiling", operation.id, library.implementation->label,
                              100 * share),
                  comparison, {operation.against_nvidia > 0 && share < 0.8 ? 3.0 : 0});
    }
}

} // namespace

void benchmark_tiny(Measurer& measurer) {
    if (measurer.gpu.greeting().machine.gpu) {
        print_tiny_on_gpu(measurer);
    }
    print_tiny_on_cpu(measurer);
}

void benchmark_tiny_orders(Measurer& measurer) {
    print_heading("2²⁰ matrices of order 2 to 8, resident: where we are least ahead of NVIDIA's routine");
    for (const TinyOperation& operation : tiny_operations) {
        for (const Precision& precision : {catalogue::f32, catalogue::f64}) {
            // One pair finds that order, since NVIDIA's routines take up to seconds.
            std::map<double, Index> order_by_speed;
            for (Index order = 2; order <= 8; ++order) {
                order_by_speed[against_nvidia(measurer, operation, batch_of(operation, order, precision), 1).speed] =
                    order;
            }
            const Index order = order_by_speed.begin()->second;
            print_row(fmt::format("{} {} of order {}; at best {:.1f}×", operation.id, precision->id, order,
                                  order_by_speed.rbegin()->first),
                      against_nvidia(measurer, operation, batch_of(operation, order, precision), 3), {0.97});
        }
    }
}

} // namespace breakeven::benchmark
