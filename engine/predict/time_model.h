#pragma once

#include <optional>

#include "engine/recording/recording.h"

namespace breakeven::predict {

/// 0 if the ceiling that bounds the precision was not measured.
double peak_flops(const Roofs& roofs, const Precision& precision);
double peak_flops(const GpuCeilings& gpu, const Precision& precision);

/// Staged and overlapped copies go through pinned memory.
const Link& link_of(const GpuCeilings& gpu, Transfer transfer);

/// For a copy of that size to the GPU.
double h2d_bytes_per_second(const Link& link, double bytes);

/// How many a factorisation works through, one after another.
double columns_of(const Problem& problem);

/// The quotient, or 0 for a divisor of 0, which stands for a figure that was not measured.
double over_known(double amount, double divisor);

/// The least time that each ceiling allows.
struct LeastTimes {
    double h2d_seconds = 0;
    double d2h_seconds = 0;
    double memory_seconds = 0;
    double arithmetic_seconds = 0;
    bool overlapped = false;

    [[nodiscard]] double kernel_seconds() const { return std::max(memory_seconds, arithmetic_seconds); }
    [[nodiscard]] double copy_seconds() const {
        return overlapped ? std::max(h2d_seconds, d2h_seconds) : h2d_seconds + d2h_seconds;
    }
    [[nodiscard]] double seconds() const {
        return overlapped ? std::max(copy_seconds(), kernel_seconds()) : copy_seconds() + kernel_seconds();
    }
};

/// What a machine's ceilings say about a call. Skipping, the time left, the limiter, `check` and what-if all ask it.
class TimeModel {
public:
    TimeModel(const Machine& machine, Ceilings ceilings);
    explicit TimeModel(const recording::Recording& recording) : TimeModel(recording.machine, recording.ceilings) {}

    /// For planning a run: a modest laptop's figures stand in for any that are missing.
    static TimeModel with_assumed_ceilings(const Machine& machine, const Ceilings& known);

    [[nodiscard]] const Ceilings& ceilings() const { return ceilings_; }
    [[nodiscard]] bool fits_in_cache(const Work& work, Device device) const;

    // Each is on the GPU in that mode, or on the CPU with none, and is empty if that device's ceilings are not known.

    [[nodiscard]] std::optional<LeastTimes> least_times(const Work& work, const Precision& precision,
                                                        std::optional<Transfer> transfer) const;
    /// What a good library may be expected to take, latencies included: usually right to a factor of three. On the CPU
    /// it uses one thread if that is quicker than `threads`, or than the default count.
    [[nodiscard]] std::optional<double> call_seconds(const Problem& problem, std::optional<Transfer> transfer,
                                                     std::optional<int> threads = {},
                                                     const Implementation& implementation = {}) const;

    /// The page faults of writing the result into newly allocated memory on that many threads. 0 for a result that the
    /// allocator serves from used memory, and where the rate is not known.
    [[nodiscard]] double page_fault_seconds(const Work& work, int threads) const;
    /// The same for a copy from the GPU, which only `staged` makes on several threads.
    [[nodiscard]] double page_fault_seconds(const Work& work, Transfer transfer) const;
    /// What a call takes more with its result in newly allocated memory than in the mode's own.
    [[nodiscard]] double fresh_output_seconds(const Work& work, std::optional<Transfer> transfer, int threads) const;

    // These need the ceilings of the case's device.

    [[nodiscard]] double call_seconds(const Case& to_measure) const;
    /// The copies within a call, with their latencies.
    [[nodiscard]] double copy_seconds(const Problem& problem, Transfer transfer) const;

private:
    [[nodiscard]] double cpu_seconds(const Problem& problem, int threads, const Implementation& implementation) const;

    Ceilings ceilings_;
    int default_threads_;
    double cpu_cache_bytes_;
    double gpu_cache_bytes_;
};

/// The calls that a case needs, however soon its samples agree.
double least_case_seconds(const Case& to_measure, double call_seconds, const Budget& budget = {});

/// What FFTW takes to measure its plan, as on a Xeon. 0 for any other case.
double plan_measuring_seconds(const Case& to_measure);

/// The whole case, with making its inputs, warming up and checking.
double usual_case_seconds(const Case& to_measure, double call_seconds, const Budget& budget);

} // namespace breakeven::predict
