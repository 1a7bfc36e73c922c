#include "engine/analysis/advice.h"

#include <algorithm>
#include <vector>

#include "engine/analysis/reuse.h"
#include "engine/analysis/what_if.h"
#include "engine/catalogue/implementations.h"
#include "engine/operations/operation.h"
#include "engine/predict/time_model.h"
#include "engine/predict/time_parts.h"

namespace breakeven {
namespace {

using Change = Advice::Change;

constexpr double least_gain = 1.2;

/// The fastest result that counts, on the GPU in that mode or on the CPU with none.
const Result* best_of(const Recording& recording, const Series& series, Index size, std::optional<Transfer> transfer) {
    const Result* best = nullptr;
    for (const Result& result : recording.results) {
        const Case& other = result.measured;
        if (other.size == size && other.transfer == transfer && result.ok() && other.series == series &&
            !is_teaching(other.implementation) &&
            (best == nullptr || result.total_seconds.median < best->total_seconds.median)) {
            best = &result;
        }
    }
    return best;
}

/// Gathers the changes that gain enough, and knows the best.
class Options {
public:
    Options(const Recording& recording, const Result& now) : recording_(&recording), now_(&now) {}

    /// Returns whether the changed case was measured, whatever it gains.
    bool add_measured(Change change, const Case& changed) {
        const Result* result = best_of(*recording_, changed.series, changed.size, changed.transfer);
        if (result != nullptr) {
            add({.change = change, .changed = result->measured, .seconds = result->total_seconds.median});
        }
        return result != nullptr;
    }

    void add(Advice advice) {
        if (advice.seconds * least_gain > now_->total_seconds.median || (best_ && best_->seconds <= advice.seconds)) {
            return;
        }
        Series series = advice.changed.series;
        series.precision = cpu_precision(series.precision);
        if (const Result* cpu = best_of(*recording_, series, advice.changed.size, std::nullopt)) {
            advice.cpu_seconds = cpu->total_seconds.median;
        }
        best_ = std::move(advice);
    }

    [[nodiscard]] const std::optional<Advice>& best() const { return best_; }

private:
    const Recording* recording_;
    const Result* now_;
    std::optional<Advice> best_;
};

Case in_mode(Case changed, Transfer transfer) {
    changed.transfer = transfer;
    return changed;
}

void add_better_copies(Options& options, const Recording& recording, const Result& now) {
    options.add_measured(Change::transfer, in_mode(now.measured, Transfer::staged));
    options.add_measured(Change::transfer, in_mode(now.measured, Transfer::overlapped));
    const Case pinned = in_mode(now.measured, Transfer::pinned);
    const auto& gpu = recording.ceilings.gpu;
    if (!options.add_measured(Change::transfer, pinned) && !options.best() && gpu &&
        now.measured.transfer == Transfer::pageable) {
        options.add({Change::transfer, pinned, seconds_over_link(now, gpu->pageable, gpu->pinned), true});
    }
}

void add_resident(Options& options, const Result& now) {
    const Case resident = in_mode(now.measured, Transfer::resident);
    if (!options.add_measured(Change::transfer, resident)) {
        options.add({Change::transfer, resident, reuse_of(now, nullptr).lone_call_seconds, true});
    }
}

void add_lower_precision(Options& options, const Recording& recording, const Result& now, Limiter limiter) {
    const Problem problem = now.measured.problem();
    Case lower = now.measured;
    lower.series.precision = problem.precision == Precision::f64 ? Precision::f32 : Precision::tf32;
    const auto& offered = operation_of(problem).precisions;
    if (problem.precision == Precision::tf32 || std::ranges::find(offered, lower.series.precision) == offered.end() ||
        options.add_measured(Change::precision, lower) || limiter == Limiter::routine) {
        return;
    }
    const auto parts = time_parts_of(now, recording);
    const auto before = least_times_of(problem, now.measured.transfer, recording);
    const auto after = least_times_of(lower.problem(), now.measured.transfer, recording);
    if (parts && before && after && before->kernel_seconds() > 0) {
        const double kernel_saved =
            parts->kernel.working_seconds * (1 - after->kernel_seconds() / before->kernel_seconds());
        const double copy_share_left = problem.precision == Precision::f64 ? 0.5 : 1;
        const double copying = parts->working_copy_seconds();
        const double seconds =
            now.total_seconds.median - kernel_saved - (parts->overlapped ? 0 : copying * (1 - copy_share_left));
        options.add({Change::precision, lower, std::max(seconds, copying * copy_share_left), true});
    }
}

void add_transposes(Options& options, const Result& now) {
    for (const Transpose transpose : operation_of(now.measured.problem()).transposes) {
        Case changed = now.measured;
        changed.series.transpose = transpose;
        options.add_measured(Change::transpose, changed);
    }
}

} // namespace

std::optional<Advice> advise(const Curves& curves, const Result& result) {
    const Recording& recording = *curves.recording;
    const bool copies = result.measured.transfer != Transfer::resident;
    const std::optional<Diagnosis> diagnosis = diagnose(curves, result);
    const Limiter limiter = diagnosis ? diagnosis->limiter : Limiter::routine;

    Options options(recording, result);
    options.add_measured(Change::implementation, result.measured);
    if (copies) {
        add_better_copies(options, recording, result);
        // Having no copies at all is always faster, but asks most of the user: it is for when nothing less will do.
        const auto& best = options.best();
        if (!best || (best->cpu_seconds && best->seconds >= *best->cpu_seconds)) {
            add_resident(options, result);
        }
    }
    if (limiter == Limiter::latency && result.queued_seconds) {
        options.add({Change::queue_calls, result.measured, *result.queued_seconds});
    }
    if (limiter != Limiter::latency && limiter != Limiter::h2d && limiter != Limiter::d2h) {
        add_transposes(options, result);
        add_lower_precision(options, recording, result, limiter);
    }
    return options.best();
}

} // namespace breakeven
