#include "engine/measure/measure_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "engine/catalogue/scalar_types.h"
#include "engine/measure/profile_calls.h"
#include "engine/measure/sampling.h"
#include "engine/model/sample_counts.h"
#include "engine/model/statistics.h"
#include "engine/platform/host_limits.h"
#include "engine/platform/process_tree.h"
#include "engine/platform/run_queue.h"

namespace breakeven::measure {
namespace {

using sample_counts::warm_up_seconds;

/// Long enough for the clock's own cost to vanish.
constexpr double least_sample_seconds = 50e-6;
/// The rest is left for the libraries' workspace and for the desktop.
constexpr double usable_share_of_memory = 0.8;

/// Four digits are finer than any interval that a run can give, and more would only fill the recording.
double to_four_digits(double value) {
    if (value <= 0) {
        return value;
    }
    const double scale = std::pow(10, 3 - std::floor(std::log10(value)));
    return std::round(value * scale) / scale;
}

double seconds_per_call(PreparedCase& prepared, Index calls) {
    prepared.prepare(calls);
    const double seconds = seconds_of([&] { prepared.run(calls); }) / static_cast<double>(calls);
    return to_four_digits(std::max(seconds, 1e-12));
}

Index calls_to_fill(double seconds, double call_seconds, Index most_calls) {
    return std::clamp<Index>(std::llround(seconds / call_seconds), 1, most_calls);
}

/// Returns how many calls a sample should hold.
Index warm_up(PreparedCase& prepared, double call_seconds) {
    // Waking the threads may be what made that call long, so only a much longer one is warm-up enough.
    const double end = platform::now_seconds() + (call_seconds < 5 * warm_up_seconds ? warm_up_seconds : 0);
    const auto calls_per_sample = [&] {
        return calls_to_fill(least_sample_seconds, call_seconds, prepared.most_calls_per_sample());
    };
    while (platform::now_seconds() < end) {
        call_seconds = seconds_per_call(prepared, calls_per_sample());
    }
    return calls_per_sample();
}

/// The traced sample with the median wall time, so that its phases add up to a time that was really seen.
std::optional<Trace> median_trace(PreparedCase& prepared, const Budget& budget, double call_seconds) {
    constexpr double recording_seconds = 0.3e-3;
    const Index wanted = call_seconds > sample_counts::long_call_seconds(budget)
                             ? 1
                             : std::max<Index>(sample_counts::fewest_traces,
                                               calls_to_fill(budget.seconds / 4, call_seconds + recording_seconds, 15));
    std::vector<Trace> traces;
    while (std::ssize(traces) < (wanted | 1)) {
        std::optional<Trace> trace = prepared.trace();
        if (!trace) {
            return std::nullopt;
        }
        traces.push_back(std::move(*trace));
    }
    std::ranges::sort(traces, {}, &Trace::wall_seconds);
    Trace kept = traces[traces.size() / 2];

    // A card at its power cap regains speed in the pause before tracing, and loses it again under load.
    constexpr double settling_seconds = 0.3;
    const auto distance = [&](const Trace& trace) { return std::abs(trace.wall_seconds - call_seconds); };
    bool too_quick = call_seconds > warm_up_seconds && kept.wall_seconds < 0.98 * call_seconds &&
                     kept.busy_seconds(Phase::kernel) > kept.wall_seconds / 2;
    for (double spent = call_seconds; too_quick && spent < settling_seconds; spent += call_seconds) {
        Trace next = prepared.trace().value_or(kept);
        too_quick = next.wall_seconds < 0.98 * call_seconds;
        if (distance(next) < distance(kept)) {
            kept = std::move(next);
        }
    }
    return kept;
}

/// Every second short case is traced before its samples, while the last case's tracer is still attached, so that two
/// cases share the time of attaching it.
std::optional<Trace> trace_before_samples(PreparedCase& prepared, const Budget& budget, double first_call_seconds) {
    std::optional<Trace> trace;
    if (prepared.has_tracer_attached() && first_call_seconds < warm_up_seconds) {
        warm_up(prepared, first_call_seconds);
        trace = median_trace(prepared, budget, seconds_per_call(prepared, 1));
    }
    prepared.detach_tracer();
    return trace;
}

Index calls_in_a_row(double call_seconds) {
    return std::max<Index>(2, calls_to_fill(1e-3, call_seconds, 100));
}

double brief_median(const std::function<double()>& sample, const Budget& budget) {
    return median(take_samples(sample, {.seconds = budget.seconds / 4, .tolerance = budget.tolerance}));
}

double queued_seconds(PreparedCase& prepared, const Budget& budget, double call_seconds) {
    const auto sample = [&] { return seconds_per_call(prepared, calls_in_a_row(call_seconds)); };
    return call_seconds > warm_up_seconds ? sample() : brief_median(sample, budget);
}

std::optional<double> graph_seconds(PreparedCase& prepared, const Budget& budget, double call_seconds) {
    // Launching is no part of a longer call worth knowing.
    constexpr double longest_call_seconds = 1e-3;
    const Index calls = calls_in_a_row(call_seconds);
    const std::function<void()> replay = call_seconds > longest_call_seconds ? nullptr : prepared.capture_graph(calls);
    if (!replay) {
        return std::nullopt;
    }
    replay(); // The first one also sends the graph to the card.
    return brief_median(
        [&] {
            prepared.prepare(calls);
            return to_four_digits(seconds_of(replay) / static_cast<double>(calls));
        },
        budget);
}

std::optional<double> returned_seconds(PreparedCase& prepared, double call_seconds) {
    std::vector<double> samples;
    while (std::ssize(samples) < (call_seconds > warm_up_seconds ? 1 : 5)) {
        const std::optional<double> seconds = prepared.seconds_until_return();
        if (!seconds) {
            return std::nullopt;
        }
        samples.push_back(*seconds);
    }
    return median(samples);
}

Result wrong(Result result, const operations::Accuracy& accuracy, const Workload& workload) {
    const Case& measured = result.measured;
    const std::string size =
        std::isfinite(accuracy.excess)
            ? fmt::format("the result is off by {:.2g} of its size, {:.3g} times what rounding explains",
                          accuracy.error, accuracy.excess)
            : "the values are out of order, or a pivot is impossible";
    result.status = Status::wrong;
    result.message = accuracy.where.empty() ? size : accuracy.where;
    if (!accuracy.where.empty() && std::isfinite(accuracy.excess)) {
        result.message += "; " + size;
    }
    if (measured.implementation->by_user() && !measured.series.operation->own) {
        const bool sliced = measured.transfer == Transfer::overlapped;
        const std::string hint =
            sliced ? "Overlapping calls it on slices, whose rows, cols and inner differ." : workload.order_hint();
        result.message += hint.empty() ? "" : ". " + hint;
    }
    return result;
}

/// The processor time of this process and its workers over the wall time, from its construction on.
class BusyCores {
public:
    [[nodiscard]] std::optional<double> so_far() const {
        // Some kernels count processor time in ticks of 10 ms.
        constexpr double least_seconds = 0.05;
        const double seconds = platform::now_seconds() - start_seconds_;
        const double used_seconds = platform::own_cpu_seconds_with_descendants() - start_cpu_seconds_;
        return seconds < least_seconds ? std::nullopt
                                       : std::optional(to_four_digits(std::max(used_seconds, 0.0) / seconds));
    }

private:
    double start_cpu_seconds_ = platform::own_cpu_seconds_with_descendants();
    double start_seconds_ = platform::now_seconds();
};

/// Adds the samples to the result, with what was seen while they were taken. Returns how many calls each held.
Index take_timed_samples(PreparedCase& prepared, Result& result, const Budget& budget) {
    const Implementation& implementation = *result.measured.implementation;
    std::optional<BusyCores> busy_cores;
    if (result.measured.device == Device::cpu && implementation.by_user()) {
        busy_cores.emplace();
    }
    platform::RunQueueWatch run_queue;
    const double start_seconds = platform::now_seconds();
    const double second_call_seconds = seconds_per_call(prepared, 1);
    const Index calls = warm_up(prepared, second_call_seconds);
    bool counts_second_call = second_call_seconds > sample_counts::long_call_seconds(budget);
    const std::function<double()> sample = [&] {
        return std::exchange(counts_second_call, false) ? second_call_seconds : seconds_per_call(prepared, calls);
    };
    result.sample_seconds = take_samples(sample, budget);
    // Asking the kernel after each sample disturbs the caches, so that is done only once some have waited. A user's
    // code may keep its own threads waiting, and none of its samples is discarded.
    bool waited = is_long_wait(run_queue.longest_wait_seconds(), platform::now_seconds() - start_seconds);
    if (waited && !implementation.by_user() && !implementation.python) {
        CleanSampler sampler([&] { return run_queue.longest_wait_seconds(); });
        result.sample_seconds = take_samples([&] { return sampler.next(sample, calls); }, budget);
        waited = sampler.waited();
    }
    result.total_seconds = estimate_median(result.sample_seconds);
    result.busy_cores = busy_cores ? busy_cores->so_far() : std::nullopt;
    result.disturbances = prepared.disturbances();
    if (waited) {
        result.disturbances.push_back(Disturbance::too_busy); // Unless the engine finds no other program at work.
    }
    return calls;
}

/// A user's code that gives the card nothing to compute has been timed on the CPU, whatever it is called.
bool leaves_card_idle(const std::optional<Trace>& trace) {
    return trace && trace->inside && trace->inside->launches == 0 && trace->busy_seconds(Phase::kernel) == 0;
}

/// By its kernels' names, or else by its error. Empty unless it is coarser than the series.
std::optional<Precision> arithmetic_of(const Result& result, const operations::Accuracy& accuracy) {
    std::optional<Precision> found =
        result.trace && result.trace->inside ? result.trace->inside->arithmetic : std::nullopt;
    if (!found && accuracy.has_error_of_tf32) {
        found = catalogue::tf32;
    }
    return found && (*found)->rounding_unit > result.measured.series.precision->rounding_unit ? found : std::nullopt;
}

/// `untimed` is what is returned of a case that gets no time.
Result sample_and_check(PreparedCase& prepared, const Workload& workload, Result untimed, const Budget& budget) {
    if (!budget.estimates_plan) {
        prepared.measure_plan();
    }
    untimed.routine = prepared.routine();
    untimed.looped = prepared.looped();
    Result result = untimed;
    prepared.poison();
    result.first_call_seconds = seconds_per_call(prepared, 1);
    const std::optional<Trace> early_trace = trace_before_samples(prepared, budget, *result.first_call_seconds);

    // Again, so that what is checked comes from the calls that count.
    prepared.poison();
    const Index calls = take_timed_samples(prepared, result, budget);
    const double call_seconds = result.total_seconds.median;
    if (prepared.queues()) {
        result.queued_seconds = queued_seconds(prepared, budget, call_seconds);
        result.graph_seconds = graph_seconds(prepared, budget, call_seconds);
    }
    result.returned_seconds = returned_seconds(prepared, call_seconds);
    result.trace = early_trace ? early_trace : median_trace(prepared, budget, call_seconds);
    if (leaves_card_idle(result.trace)) {
        untimed.status = Status::failed;
        untimed.gpu_unused = true;
        untimed.message = "it never used the card: it launched no kernel, so its time would be the CPU's";
        return untimed;
    }
    if (const Implementation& implementation = *result.measured.implementation;
        implementation.by_user() && !implementation.python) {
        // Work that runs out of order may have passed on what the call before it left.
        prepared.poison();
        seconds_per_call(prepared, 1);
    } else if (early_trace || (!result.trace && calls > 1)) {
        // The reference is for one call, and y += a·x has been applied many times.
        seconds_per_call(prepared, 1);
    }

    // Last, because the checker's threads would still be spinning during the samples.
    operations::Accuracy accuracy;
    const double check_seconds = seconds_of([&] {
        prepared.collect();
        accuracy = prepared.accuracy(workload);
    });
    untimed.checking_seconds = result.checking_seconds = to_four_digits(result.checking_seconds + check_seconds);
    if (accuracy.compared && std::isfinite(accuracy.error)) {
        untimed.error = result.error = to_four_digits(accuracy.error);
    }
    if (!accuracy.right()) {
        return wrong(std::move(untimed), accuracy, workload);
    }
    result.arithmetic = arithmetic_of(result, accuracy);
    result.variation = accuracy.variation;
    prepared.annotate(result);
    if (result.arithmetic) {
        result.routine += ", in " + (*result.arithmetic)->id;
    }
    return result;
}

/// Putting inputs back must stay out of the profile, so code that destroys them gets one sample's calls, perhaps one.
Result profiled_sample(PreparedCase& prepared, Result result, const Budget& budget,
                       const protocol::Profiling& profiling) {
    // A case allows this many calls in a sample only if each leaves its inputs fit for the next.
    constexpr Index unlimited_calls = Index{1} << 16;
    // The clock is read between parts, since the profiler may take a core from the code's threads and slow them.
    constexpr double parts = 100;
    double call_seconds = seconds_per_call(prepared, 1);
    if (call_seconds < budget.seconds) {
        call_seconds = seconds_per_call(prepared, warm_up(prepared, seconds_per_call(prepared, 1)));
    }
    prepared.prepare(1); // Only after this does a case know whether its code changes its inputs.
    const Index most_calls = prepared.most_calls_per_sample();
    const bool repeats = most_calls >= unlimited_calls;
    const Index calls = calls_to_fill(budget.seconds / (repeats ? parts : 1), call_seconds, most_calls);
    prepared.prepare(calls);
    CodeProfile& profile = result.profile.emplace();
    profile.seconds = profile_calls(
        [&] {
            const double end = platform::now_seconds() + (repeats ? budget.seconds : 0);
            do {
                prepared.run(calls);
                profile.calls += calls;
            } while (platform::now_seconds() < end);
        },
        profiling);
    result.sample_seconds = {profile.seconds / static_cast<double>(profile.calls)};
    result.total_seconds = estimate_median(result.sample_seconds);
    prepared.annotate(result);
    return result;
}

} // namespace

Result measure_case(Backend& backend, Workload& workload, const Case& to_measure, const Budget& budget,
                    const std::optional<protocol::Profiling>& profiling) {
    try {
        const Problem problem = to_measure.problem();
        const double host_bytes =
            usable_share_of_memory * static_cast<double>(platform::available_memory_bytes() + workload.held_bytes());
        const Work work = work_of(problem);
        require_memory(work.memory_bytes(), host_bytes, "host");
        backend.admit(to_measure, host_bytes);

        const Result untimed{.measured = to_measure,
                             .checking_seconds = seconds_of([&] { backend.load(to_measure, workload); }),
                             .work = work};
        if (profiling) {
            return profiled_sample(*backend.prepare(to_measure, workload), untimed, budget, *profiling);
        }
        Result usual = sample_and_check(*backend.prepare(to_measure, workload), workload, untimed, budget);
        const std::unique_ptr<PreparedCase> fallback =
            usual.status == Status::wrong ? backend.prepare_fallback(to_measure, workload) : nullptr;
        if (!fallback) {
            return usual;
        }
        Result result = sample_and_check(*fallback, workload, untimed, budget);
        result.routine += fmt::format(", since the result of {} was wrong", usual.routine);
        return result;
    } catch (const Skip& skip) {
        return {.measured = to_measure, .status = Status::skipped, .message = skip.what()};
    } catch (const std::bad_alloc&) {
        return {.measured = to_measure, .status = Status::skipped, .message = "the host ran out of memory"};
    } catch (const CodeError& failure) {
        return {.measured = to_measure, .status = Status::failed, .message = failure.what(), .line = failure.line()};
    } catch (const std::exception& failure) {
        return {.measured = to_measure, .status = Status::failed, .message = failure.what()};
    }
}

} // namespace breakeven::measure
