#include "engine/schedule/dropping.h"

#include <cmath>

namespace breakeven::schedule {
namespace {

bool yields_to(const Candidate& candidate, const Implementation& rival) {
    if (rival.id == candidate.to_measure.implementation->id) {
        return true;
    }
    return !rival.teaching && !rival.by_user() &&
           (candidate.droppable == Droppable::for_any_rival ||
            (candidate.droppable == Droppable::for_libraries && rival.author == Author::library));
}

double best_rival_seconds(const Candidate& candidate, const predict::History& history, Index size, int least_threads) {
    double best_seconds = HUGE_VAL;
    for (const auto& [rival, times] : history.variants_of(candidate.to_measure.series)) {
        if (rival.threads >= least_threads && times.contains(size) && yields_to(candidate, *rival.implementation)) {
            best_seconds = std::min(best_seconds, times.at(size));
        }
    }
    return best_seconds;
}

} // namespace

std::optional<double> predicted_slowdown(const Candidate& candidate, const predict::History& history,
                                         const predict::History& own_times) {
    // A shorter call may be mostly the waking of threads, and says little of any but the next size.
    constexpr double telling_seconds = 50e-6;
    const Case& own = candidate.to_measure;
    const predict::History::Times& times = own_times.times_of(own);
    const auto above = times.upper_bound(own.size);
    if (candidate.droppable == Droppable::never || above == times.begin()) {
        return std::nullopt;
    }
    const auto [last_size, last_seconds] = *std::prev(above);
    if (above == times.end() && last_seconds < telling_seconds && 2 * own.size > 3 * last_size) {
        return std::nullopt;
    }
    const double allowance = own_times.rests_on_shared_core(own) ? shared_core_slowness : 1;
    const double best_seconds = best_rival_seconds(candidate, history, own.size, *own.threads);
    if (const std::optional<double> seconds = own_times.extrapolate(own)) {
        return *seconds / best_seconds / allowance;
    }
    // Too far to predict a time. But what was behind more threads at a smaller size does not catch up with them.
    const double slowdown =
        last_seconds / best_rival_seconds(candidate, history, last_size, *own.threads + 1) / allowance;
    return slowdown > 1 && std::isfinite(best_seconds) ? std::optional(slowdown) : std::nullopt;
}

} // namespace breakeven::schedule
