#pragma once

#include "engine/predict/history.h"
#include "engine/runners/runner_pool.h"
#include "engine/schedule/candidates.h"

namespace breakeven::schedule {

/// The best guess at a case that is about to run: from the history, from cases that never ended, and from a trial.
class CasePredictor {
public:
    CasePredictor(const predict::History& history, runners::RunnerPool& runners)
        : history_(history), runners_(runners) {}

    double call_seconds(const Case& to_measure);
    /// What it takes to check a GPU case of a user's operation, by one call of their CPU side. Else 0.
    [[nodiscard]] double reference_seconds(const Case& to_measure) const;

    void note_timeout(const Case& measured, double waited_seconds);

    /// Whether it is near both its own device's best and the other device's, among `all` the cases of its size.
    [[nodiscard]] bool is_close(const Case& to_measure, const std::vector<Candidate>& all) const;
    /// Whether an `ok` result is far slower than a size nearby suggests.
    [[nodiscard]] bool is_surprisingly_slow(const Result& result) const;
    /// Whether it is the GPU's, or would be near the CPU's best at its size had it taken the predicted time.
    [[nodiscard]] bool may_lead_as_predicted(const Result& result) const;
    /// Whether it was measured on a shared core, and might be the CPU's best at its size on a quiet one.
    [[nodiscard]] bool may_lead_unshared(const Result& result) const;
    /// Whether it is FFTW's, and may be the CPU's best, with no other library near.
    [[nodiscard]] bool deserves_measured_plan(const Case& to_measure) const;

private:
    [[nodiscard]] bool would_lead_if_faster(const Result& result, double factor) const;
    double seconds_per_member(Case to_measure);

    struct Timeout {
        Case measured;
        double call_seconds = 0;
    };

    const predict::History& history_;
    runners::RunnerPool& runners_;
    std::vector<Timeout> timeouts_;
    std::map<Case, double> seconds_per_member_;
};

} // namespace breakeven::schedule
