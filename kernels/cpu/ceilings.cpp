#include "kernels/cpu/ceilings.h"

#include <numeric>

#include "engine/measure/parallel.h"
#include "engine/measure/sampling.h"
#include "engine/model/statistics.h"
#include "engine/platform/host_limits.h"
#include "engine/platform/host_memory.h"
#include "engine/platform/topology.h"
#include "kernels/cpu/multiply_add.h"

namespace breakeven::cpu {
namespace {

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

Roofs measure_roofs(const float* values, Index bytes, int threads, Index core_cache_bytes) {
    const Index share_bytes = bytes / threads / 4096 * 4096;
    // Half of a core's own cache. Data that needs the shared one is slower, so this is a ceiling for both.
    const Index cached_bytes =
        std::clamp<Index>(core_cache_bytes / 2, 64 << 10, std::max<Index>(share_bytes, 64 << 10));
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

/// From the allocator that a program's results come from, in a size for which it asks the system every time.
double new_memory_bytes_per_second(int threads) {
    constexpr Index bytes = 64 << 20;
    const auto sample = [&] {
        const auto memory = std::make_unique_for_overwrite<std::byte[]>(bytes);
        return measure::seconds_of([&] {
            measure::on_threads(threads, [&](int thread) {
                constexpr Index page_bytes = 4096;
                const IndexRange pages = share_of(bytes / page_bytes, thread, threads);
                for (Index page = pages.first; page < pages.end(); ++page) {
                    static_cast<volatile std::byte&>(memory[page * page_bytes]) = std::byte{1};
                }
            });
        });
    };
    return bytes / median({sample(), sample(), sample()});
}

} // namespace

CpuCeilings measure_ceilings() {
    const platform::Topology topology = platform::read_topology(measure::usable_processors());
    const Index bytes =
        std::min(std::max<Index>(4 * topology.last_cache_bytes, 256 << 20), platform::available_memory_bytes() / 2);
    platform::HostMemory memory;
    auto* values = reinterpret_cast<float*>(memory.reserve(bytes));
    measure::parallel_for(bytes / Index{sizeof(float)}, 1, [&](IndexRange part) {
        for (Index index = part.first; index < part.end(); ++index) {
            values[index] = static_cast<float>(index % 1024);
        }
    });

    const platform::Throttling before = platform::read_throttling();
    const double start_seconds = platform::now_seconds();
    const int threads = measure::default_threads();
    Roofs all = measure_roofs(values, bytes, threads, topology.core_cache_bytes);
    if (topology.fast_cores > 0 && topology.fast_cores < threads) {
        // Equal shares leave the fast cores waiting for the slow ones, which a library need not do.
        const Roofs fast = measure_roofs(values, bytes, topology.fast_cores, topology.core_cache_bytes);
        const double slow_share = 1 - static_cast<double>(topology.fast_cores) / threads;
        for (const auto roof : {&Roofs::cache_bytes_per_second, &Roofs::f32_flops, &Roofs::f64_flops}) {
            all.*roof = fast.*roof + slow_share * all.*roof;
        }
        all = higher_of(all, fast);
    }
    const double new_on_all = new_memory_bytes_per_second(threads);
    measure::end_idle_threads();
    const Roofs one = measure_roofs(values, bytes, 1, topology.core_cache_bytes);
    const double new_on_one = new_memory_bytes_per_second(1);

    // A quota of just these threads holds them back for moments, which the shortest of many calls does not see.
    const platform::Throttling after = platform::read_throttling();
    const double held_seconds = std::max((after.quota_seconds - before.quota_seconds) / threads,
                                         after.thermal_seconds - before.thermal_seconds);
    return {.roofs = higher_of(all, one),
            .one_thread = one,
            .throttled = held_seconds > 0.2 * (platform::now_seconds() - start_seconds),
            .new_memory = NewMemory{new_on_all, new_on_one}};
}

} // namespace breakeven::cpu
