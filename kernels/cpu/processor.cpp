#include "kernels/cpu/processor.h"

#include <cblas.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <numeric>
#include <sstream>

#include "engine/measure/parallel.h"
#include "engine/measure/sampling.h"
#include "engine/platform/host_limits.h"
#include "engine/platform/host_memory.h"
#include "kernels/cpu/multiply_add.h"

namespace breakeven::cpu {
namespace {

std::string processor_name() {
    std::ifstream lines("/proc/cpuinfo");
    for (std::string line; std::getline(lines, line);) {
        if (const auto colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    return "x86-64 processor";
}

std::string instruction_set() {
    if (lanes<double> == 8) {
        return "AVX-512";
    }
    return lanes<double> == 4 ? "AVX2" : "SSE2";
}

Index last_level_cache_bytes() {
    return std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
}

/// Reads four streams into separate sums, so that neither the prefetcher nor the adder is the limit.
[[gnu::flatten]] void read_all(const float* values, Index count) {
    using Block = Eigen::Array<float, 2 * lanes<float>, 1>;
    const Index quarter = count / 4 / Block::SizeAtCompileTime * Block::SizeAtCompileTime;
    std::array<Block, 4> sums{Block::Zero(), Block::Zero(), Block::Zero(), Block::Zero()};
    for (Index index = 0; index < quarter; index += Block::SizeAtCompileTime) {
#pragma GCC unroll 4
        for (Index stream = 0; stream < 4; ++stream) {
            sums[stream] += Eigen::Map<const Block>(values + stream * quarter + index);
        }
    }
    [[maybe_unused]] const volatile float kept = (sums[0] + sums[1] + sums[2] + sums[3]).sum();
}

double read_bytes_per_second(const float* values, int threads, Index bytes_per_thread, int passes) {
    const Index count = bytes_per_thread / Index{sizeof(float)};
    const auto read = [&](int thread) {
        for (int pass = 0; pass < passes; ++pass) {
            read_all(values + thread * count, count);
        }
    };
    return static_cast<double>(bytes_per_thread) * threads * passes /
           measure::least_seconds_of([&] { measure::on_threads(threads, read); }, 0.05);
}

template <class T>
double flops(int threads) {
    constexpr Index steps = 200'000;
    const auto compute = [](int thread) {
        std::array<T, chains<T>> values{};
        std::iota(values.begin(), values.end(), thread);
        multiply_add<chains<T>>(values.data(), values.data(), steps);
        [[maybe_unused]] const volatile T kept = std::reduce(values.begin(), values.end());
    };
    return 2.0 * chains<T> * steps * threads /
           measure::least_seconds_of([&] { measure::on_threads(threads, compute); }, 0.02);
}

Roofs measure_roofs(const float* values, Index bytes, int threads) {
    const Index share_bytes = bytes / threads / 4096 * 4096;
    // Half of a core's own cache. Data that needs the shared one is slower, so this is a ceiling for both.
    const Index cached_bytes =
        std::clamp<Index>(sysconf(_SC_LEVEL2_CACHE_SIZE) / 2, 64 << 10, std::max<Index>(share_bytes, 64 << 10));
    return {.memory_bytes_per_second = read_bytes_per_second(values, threads, share_bytes, 1),
            .cache_bytes_per_second = read_bytes_per_second(values, threads, cached_bytes, 100),
            .f32_flops = flops<float>(threads),
            .f64_flops = flops<double>(threads)};
}

/// Threads that share their cores with other programs wait for each other, and may do less than one alone.
Roofs higher_of(Roofs roofs, const Roofs& other) {
    for (const auto roof :
         {&Roofs::memory_bytes_per_second, &Roofs::cache_bytes_per_second, &Roofs::f32_flops, &Roofs::f64_flops}) {
        roofs.*roof = std::max(roofs.*roof, other.*roof);
    }
    return roofs;
}

} // namespace

Machine describe_processor() {
    std::string library;
    std::string openblas_version;
    std::istringstream(openblas_get_config()) >> library >> openblas_version;
    Machine machine{.cpu = {.name = processor_name(),
                            .instruction_set = instruction_set(),
                            .blas_kernel = openblas_get_corename(),
                            .threads = measure::default_threads(),
                            .cache_bytes = last_level_cache_bytes(),
                            .memory_bytes = platform::total_memory_bytes()},
                    .library_versions = {{"Eigen", fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION,
                                                               EIGEN_MINOR_VERSION)},
                                         {"OpenBLAS", openblas_version}}};
    if (const auto warning = platform::quota_warning(measure::usable_cores())) {
        machine.warnings.push_back(*warning);
    }
    return machine;
}

CpuCeilings measure_ceilings() {
    const Index bytes = std::min(std::clamp<Index>(4 * last_level_cache_bytes(), 256 << 20, 768 << 20),
                                 platform::available_memory_bytes() / 2);
    platform::HostMemory memory;
    auto* values = reinterpret_cast<float*>(memory.reserve(bytes));
    measure::parallel_for(bytes / Index{sizeof(float)}, 1, [&](IndexRange part) {
        for (Index index = part.first; index < part.end(); ++index) {
            values[index] = static_cast<float>(index % 1024);
        }
    });
    const Roofs all = measure_roofs(values, bytes, measure::default_threads());
    measure::end_idle_threads();
    const Roofs one = measure_roofs(values, bytes, 1);
    return {.roofs = higher_of(all, one), .one_thread = one};
}

} // namespace breakeven::cpu
