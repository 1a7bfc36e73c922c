#include "kernels/cpu/common/prepared_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ctime>

#include <omp.h>

#include "engine/measure/fresh_outputs.h"
#include "engine/measure/parallel.h"
#include "engine/platform/clock.h"
#include "engine/platform/load_monitor.h"

namespace breakeven::cpu {
namespace {

/// Whole members for each thread, unless there are too few for that and the library has work to share out itself.
bool spreads_batch(const ImplementationRow& implementation, const Problem& problem, int threads) {
    constexpr double flop_count_worth_sharing = 1e8;
    const bool few_and_large =
        problem.batch < threads &&
        work_of(problem).flop_count > flop_count_worth_sharing * static_cast<double>(problem.batch);
    return threads > 1 && problem.batch > 1 && !implementation.takes_whole_batch &&
           !(few_and_large && implementation.threads == Threads::many);
}

Routine spread_batch(const ImplementationRow::Prepare& prepare, const Problem& problem, int threads) {
    // Each thread makes its own, so that their workspaces share no cache line.
    std::vector<Routine> routines(threads);
    measure::on_threads(threads, [&](int thread) { routines[thread] = prepare(problem, 1); });
    std::string name = routines.front().name + ", batch over OpenMP";
    return {std::move(name), [threads, step = operations::MemberStep(problem), routines = std::move(routines)](
                                 Buffers buffers, Index members) {
                measure::on_threads(threads, [&](int thread) {
                    const IndexRange share = share_of(members, thread, threads);
                    Buffers first = buffers;
                    step.advance(first, share.first);
                    routines[thread].compute(first, share.count);
                });
            }};
}

class CpuCase : public measure::PreparedCase {
public:
    CpuCase(Routine routine, const Case& to_measure, const measure::Workload& workload,
            measure::SharedCoreDetector& detector, LibraryThreads library)
        : routine_(std::move(routine)),
          workload_(workload),
          detector_(detector),
          threads_(to_measure.threads.value_or(1)),
          cold_(to_measure.cold),
          library_has_threads_(library.may_spin),
          threads_unknown_(library.unknown),
          fresh_(to_measure.series.situation.fresh_output),
          copies_{workload.working()} {
        make_copies();
    }

    /// The GPU may be next.
    ~CpuCase() override {
        measure::end_idle_threads();
        if (library_has_threads_) {
            platform::wait_until_idle(/*most_seconds=*/0.5);
        }
    }

    [[nodiscard]] std::string routine() const override { return routine_.name; }

    [[nodiscard]] Index most_calls_per_sample() const override {
        if (cold_) {
            return 1;
        }
        return destroyed_.empty() ? Index{1} << 16 : std::ssize(copies_);
    }

    void measure_plan() override {
        if (routine_.with_measured_plan) {
            routine_ = routine_.with_measured_plan();
        }
    }

    void poison() override {
        workload_.poison_outputs();
        fresh_outputs_.poison();
        measure::end_idle_threads(); // A routine that wants them starts them again before the samples.
        contention_.clear();
        start_seconds_ = platform::now_seconds();
        start_clock_ = std::clock();
    }

    void prepare(Index calls) override {
        if (threads_ == 1) { // With more, the sibling may be one of our own.
            contention_.push_back(measure::read_contention());
        }
        fresh_outputs_.release();
        workload_.restore(threads_);
        for (Index call = 1; call < std::min(calls, std::ssize(copies_)); ++call) {
            for (const std::size_t operand : destroyed_) {
                std::memcpy(copies_[call].address[operand], workload_.pristine().address[operand],
                            workload_.bytes_of(operand));
            }
        }
        for (Index call = 0; vary_inputs_ != nullptr && call < std::min(calls, std::ssize(copies_)); ++call) {
            vary_inputs_(workload_.problem(), copies_[call], ++calls_varied_);
        }
        if (cold_) {
            workload_.flush_caches(threads_);
        }
    }

    void run(Index calls) override {
        const Index members = workload_.problem().batch;
        const Index step = destroyed_.empty() ? 0 : 1;
        for (Index call = 0; call < calls; ++call) {
            const Buffers& buffers = copies_[call * step];
            routine_.compute(fresh_ ? with_fresh_outputs(buffers) : buffers, members);
        }
    }

    void collect() override { fresh_outputs_.collect(); }

    void annotate(Result& result) const override { result.planning_seconds = routine_.planning_seconds; }

    std::vector<Disturbance> disturbances() override {
        require_no_hidden_threads();
        return detector_.was_shared(contention_) ? std::vector{Disturbance::shared_core} : std::vector<Disturbance>{};
    }

private:
    /// A time on several threads must not be recorded as one thread's.
    void require_no_hidden_threads() const {
        constexpr double clock_tick_seconds = 0.01;
        const double used_seconds = static_cast<double>(std::clock() - start_clock_) / CLOCKS_PER_SEC;
        if (threads_unknown_ && used_seconds > 1.3 * (platform::now_seconds() - start_seconds_) + clock_tick_seconds) {
            throw measure::Skip("the library used several threads, and has no call that sets how many");
        }
    }

    Buffers with_fresh_outputs(const Buffers& buffers) {
        const Buffers fresh = fresh_outputs_.allocate(buffers);
        fresh_outputs_.copy_inputs(buffers, threads_);
        return fresh;
    }

    /// To time several calls at once, each needs its own copy of what it destroys. Together they stay in L1.
    void make_copies() {
        constexpr Index spare_bytes = 24 << 10;
        const auto slot_bytes = [&](std::size_t operand) {
            return platform::round_up(workload_.bytes_of(operand), 64);
        };
        Index copy_bytes = 0;
        for (std::size_t operand = 0; operand < workload_.operands().size(); ++operand) {
            if (operations::is_destroyed(workload_.operands()[operand].role)) {
                destroyed_.push_back(operand);
                copy_bytes += slot_bytes(operand);
            }
        }
        if (copy_bytes == 0 || copy_bytes > spare_bytes) {
            return;
        }
        std::byte* next = spare_.reserve(spare_bytes);
        for (Index copy = 0; copy < spare_bytes / copy_bytes; ++copy) {
            Buffers& buffers = copies_.emplace_back(workload_.working());
            for (const std::size_t operand : destroyed_) {
                buffers.address[operand] = std::exchange(next, next + slot_bytes(operand));
            }
        }
    }

    Routine routine_;
    const measure::Workload& workload_;
    measure::SharedCoreDetector& detector_;
    int threads_;
    bool cold_;
    bool library_has_threads_;
    bool threads_unknown_;
    bool fresh_;
    measure::FreshOutputs fresh_outputs_{workload_};
    decltype(operations::Definition::vary_inputs) vary_inputs_ =
        operations::definition_of(workload_.problem()).vary_inputs;
    std::uint32_t calls_varied_ = 0;
    std::vector<std::size_t> destroyed_;
    std::vector<Buffers> copies_;
    platform::HostMemory spare_;
    std::vector<double> contention_;
    double start_seconds_ = 0;
    std::clock_t start_clock_ = 0;
};

} // namespace

void require_processors(int threads) {
    // With more threads than processors, the libraries' spinning barriers take milliseconds each.
    if (threads < 1 || threads > omp_get_num_procs()) {
        throw measure::Skip(fmt::format("{} threads were asked for, and this process may use {} processors", threads,
                                        omp_get_num_procs()));
    }
}

std::unique_ptr<measure::PreparedCase> prepare_routine(Routine routine, const Case& to_measure,
                                                       const measure::Workload& workload, LibraryThreads library,
                                                       measure::SharedCoreDetector& detector) {
    return std::make_unique<CpuCase>(std::move(routine), to_measure, workload, detector, library);
}

bool is_threaded(const ImplementationRow& implementation, const Problem& problem) {
    return implementation.threads == Threads::many ||
           (problem.batch > 1 && !operations::builtin_catalogue().implementation(implementation.name)->teaching);
}

std::unique_ptr<measure::PreparedCase> prepare_case(const ImplementationRow& implementation, const Case& to_measure,
                                                    const measure::Workload& workload, const BlasLibrary& library,
                                                    measure::SharedCoreDetector& detector) {
    const Problem& problem = workload.problem();
    const int threads = to_measure.threads.value_or(1);
    const ImplementationRow::Prepare& prepare = implementation.routines[problem.precision];
    const bool spreads = spreads_batch(implementation, problem, threads);
    const int wanted = spreads ? 1 : threads;
    if (const int granted = library.set_threads(wanted); granted < wanted && implementation.calls_blas) {
        throw measure::Skip(
            fmt::format("{} threads were asked for, and {} takes at most {}", wanted, implementation.name, granted));
    }
    return std::make_unique<CpuCase>(spreads ? spread_batch(prepare, problem, threads) : prepare(problem, threads),
                                     to_measure, workload, detector,
                                     LibraryThreads{library.has_own_threads(), threads == 1 && !library.threaded()});
}

} // namespace breakeven::cpu
