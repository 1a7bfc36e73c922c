#include "engine/schedule/dropping.h"

#include <algorithm>
#include <cmath>

#include "engine/schedule/size_search.h"

namespace breakeven::schedule {
namespace {

/// Trimming keeps the reference, for its curve, while its calls are shorter than this.
constexpr double kept_reference_seconds = 0.006;
/// It keeps the best library beside our own routines while its calls are shorter than this.
constexpr double kept_library_seconds = 0.04;

/// The factors of is_dropped(), and the call up to which the larger holds.
constexpr double dropping_factor = 2;
constexpr double least_dropping_factor = 1.25;
constexpr double short_call_seconds = 0.5e-3;

/// Infinite if it is not known.
double seconds_of(const Case& rival, const predict::History& history, RivalTimes rivals) {
    const bool is_known = rivals == RivalTimes::predicted || history.times_of(rival).contains(rival.size);
    return is_known ? history.extrapolate(rival).value_or(HUGE_VAL) : HUGE_VAL;
}

/// The CPU variants that it may be dropped for, which have at least its threads.
std::vector<Case> rivals_of(const Candidate& candidate, const predict::History& history) {
    const Case& own = candidate.to_measure;
    // A named card's batches are set against the libraries alone, at every size.
    const bool is_slow_library =
        candidate.may_be_trimmed && own.series.batch == Extent{} && history.predict(own) > kept_library_seconds;
    const auto yields_to = [&](const Implementation& rival) {
        return rival.id == own.implementation->id || (!rival.teaching && !rival.by_user() &&
                                                      (candidate.droppable == Droppable::for_any_rival ||
                                                       (candidate.droppable == Droppable::for_libraries &&
                                                        (rival.author == Author::library || is_slow_library))));
    };
    std::vector<Case> rivals;
    for (const auto& [rival, times] : history.variants_of(own.series)) {
        if (rival.threads >= own.threads && yields_to(*rival.implementation)) {
            rivals.push_back(by_variant(own, rival));
        }
    }
    return rivals;
}

Case at_size(Case resized, Index size) {
    resized.size = size;
    return resized;
}

/// What a case takes at least, where its own times are too far below to predict it. They reach to a half, a quarter or
/// less of its size. From there a trimmed case is taken to grow with its work, though more slowly.
double least_seconds_from_afar(const Candidate& candidate, const predict::History& history) {
    const double exponent = candidate.may_be_trimmed ? 0.75 : 0;
    for (Case smaller = candidate.to_measure; (smaller.size /= 2) > 0;) {
        if (const std::optional<double> seconds = history.extrapolate(smaller)) {
            return *seconds *
                   std::pow(growth_in_work(smaller.series, smaller.size, candidate.to_measure.size), exponent);
        }
    }
    return 0;
}

/// Routines on the GPU differ only in their resident time, since the copies are the same for all.
double resident_seconds_of(Case either, const predict::History& history, RivalTimes rivals) {
    either.transfer = Transfer::resident;
    return seconds_of(either, history, rivals);
}

/// Ours must gain a little on a library's, and only be no slower than another of ours.
bool gains_nothing_on_a_rival(const Case& own, const predict::History& history, RivalTimes rivals) {
    constexpr double least_gain_on_a_library = 0.05;
    return std::ranges::any_of(history.variants_of(own.series), [&](const auto& entry) {
        const Case rival = by_variant(own, entry.first);
        if (rival.transfer != own.transfer || rival.implementation->teaching || rival.implementation->by_user()) {
            return false;
        }
        const double seconds = seconds_of(rival, history, rivals);
        const double saved_seconds =
            resident_seconds_of(rival, history, rivals) - resident_seconds_of(own, history, rivals);
        const double least_gain = rival.implementation->author == Author::library ? least_gain_on_a_library : 0;
        return std::isfinite(seconds) && std::isfinite(saved_seconds) && saved_seconds < least_gain * seconds;
    });
}

} // namespace

std::optional<double> predicted_slowdown(const Candidate& candidate, const predict::History& history,
                                         RivalTimes rivals) {
    // A shorter call may be mostly the waking of threads, and says little of any but the next size.
    constexpr double telling_seconds = 50e-6;
    const Case& own = candidate.to_measure;
    const predict::History::Times& times = history.times_of(own);
    const auto above = times.upper_bound(own.size);
    if (candidate.droppable == Droppable::never || own.device == Device::gpu || above == times.begin()) {
        return std::nullopt;
    }
    const auto [last_size, last_seconds] = *std::prev(above);
    if (above == times.end() && last_seconds < telling_seconds && 2 * own.size > 3 * last_size) {
        return std::nullopt;
    }
    const std::optional<double> extrapolated = history.extrapolate(own);
    const double seconds = extrapolated ? *extrapolated : least_seconds_from_afar(candidate, history);
    std::optional<double> slowdown;
    double lag_behind_more_threads = 0;
    for (const Case& rival : rivals_of(candidate, history)) {
        const double lag = last_seconds / seconds_of(at_size(rival, last_size), history, rivals);
        const double thread_ratio = static_cast<double>(*rival.threads) / *own.threads;
        lag_behind_more_threads = std::max(lag_behind_more_threads, thread_ratio > 1 ? lag : 0);
        if (const double rival_seconds = seconds_of(rival, history, rivals); std::isfinite(rival_seconds)) {
            // Routines gain efficiency with size, which the rival's time holds and an extrapolated one may not. So a
            // rival is taken to gain on this case by no more than its further threads.
            const double most = above == times.end() && lag > 0 ? lag * thread_ratio : HUGE_VAL;
            slowdown = std::max(slowdown.value_or(0), std::min(seconds / rival_seconds, most));
        }
    }
    const double allowance = history.rests_on_shared_core(own) ? shared_core_slowness : 1;
    if (extrapolated) {
        return slowdown.value_or(0) / allowance;
    }
    // Too far to predict a time. But what was behind more threads at a smaller size does not catch up with them, and
    // nothing takes less than it would at a smaller size.
    const double least = std::max(slowdown.value_or(0), lag_behind_more_threads) / allowance;
    return least > 1 && (slowdown || rivals == RivalTimes::predicted) ? std::optional(least) : std::nullopt;
}

bool is_dropped(const Candidate& candidate, const predict::History& history, RivalTimes rivals) {
    const Case& own = candidate.to_measure;
    if (own.device == Device::gpu) {
        return candidate.droppable != Droppable::never && gains_nothing_on_a_rival(own, history, rivals);
    }
    const std::optional<double> slowdown = predicted_slowdown(candidate, history, rivals);
    if (!slowdown || !candidate.may_be_trimmed) {
        return slowdown >= dropping_factor;
    }
    const double seconds = history.predict(own);
    return *slowdown >=
               std::lerp(least_dropping_factor, dropping_factor, std::min(1.0, short_call_seconds / seconds)) &&
           !(candidate.is_reference && seconds < kept_reference_seconds);
}

void put_likely_winners_first(std::vector<Candidate>& candidates, const predict::History& history) {
    std::ranges::stable_sort(candidates, {}, [&](const Candidate& candidate) {
        const Case& one = candidate.to_measure;
        const bool by_user = one.implementation->by_user();
        if (one.device == Device::gpu) {
            const bool yields = candidate.droppable != Droppable::never;
            return std::tuple(!by_user, one.device, yields ? 1 : 0,
                              yields ? resident_seconds_of(one, history, RivalTimes::predicted) : 0);
        }
        // A case that its own times no longer predict has been dropped for long.
        return std::tuple(!by_user, one.device, -*one.threads,
                          by_user ? 0 : history.extrapolate(one).value_or(HUGE_VAL));
    });
}

} // namespace breakeven::schedule
