#include "engine/schedule/dropping.h"

#include <cmath>

namespace breakeven::schedule {

std::optional<double> predicted_slowdown(const Candidate& candidate, const predict::History& history,
                                         const predict::History& own_times) {
    const Case& own = candidate.to_measure;
    const std::optional<double> seconds =
        candidate.droppable == Droppable::never ? std::nullopt : own_times.extrapolate(own);
    if (!seconds) {
        return std::nullopt;
    }
    double best_seconds = HUGE_VAL;
    for (const auto& [rival, times] : history.variants_of(own.series)) {
        const bool counts =
            rival.implementation == own.implementation ||
            (!rival.implementation->teaching && !rival.implementation->by_user() &&
             (candidate.droppable == Droppable::for_any_rival ||
              (candidate.droppable == Droppable::for_libraries && rival.implementation->author == Author::library)));
        if (const auto here = times.find(own.size); counts && rival.threads >= own.threads && here != times.end()) {
            best_seconds = std::min(best_seconds, here->second);
        }
    }
    return *seconds / best_seconds / (own_times.rests_on_shared_core(own) ? shared_core_slowness : 1);
}

} // namespace breakeven::schedule
