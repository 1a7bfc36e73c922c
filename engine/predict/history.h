#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/predict/time_model.h"

namespace breakeven::predict {

/// The times of a run so far, and what they suggest about other sizes.
class History {
public:
    /// Seconds for one call, by size.
    using Times = std::map<Index, double>;

    History(const Machine& machine, const Ceilings& ceilings)
        : model_(TimeModel::with_assumed_ceilings(machine, ceilings)) {}

    void add(const Case& measured, double call_seconds, bool on_shared_core = false);

    [[nodiscard]] const std::map<Variant, Times>& variants_of(const Series& series) const;
    /// Of the same case at any size.
    [[nodiscard]] const Times& times_of(const Case& to_measure) const;
    /// Whether the case's time at its size, or else at the last size below, was taken on a shared core.
    [[nodiscard]] bool rests_on_shared_core(const Case& to_measure) const;

    /// One call, from measured sizes that are near enough to tell.
    [[nodiscard]] std::optional<double> extrapolate(const Case& to_measure) const;
    /// The same, or else from the model.
    [[nodiscard]] double predict(const Case& to_measure) const;

    [[nodiscard]] const TimeModel& model() const { return model_; }

private:
    TimeModel model_;
    std::map<Series, std::map<Variant, Times>> times_;
    std::set<Case> on_shared_core_;
};

} // namespace breakeven::predict
