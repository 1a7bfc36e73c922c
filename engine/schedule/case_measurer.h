#pragma once

#include "engine/schedule/case_predictor.h"
#include "engine/schedule/time_left.h"

namespace breakeven::schedule {

/// What a pass may put off. The last one puts off nothing.
enum class Pass {
    /// A slow case, to judge it again from nearer sizes, and one for which other programs leave too few cores.
    coarse,
    /// Only the latter, since the next size is chosen by this one's times.
    searching,
    last,
};

/// Skips or measures one case at a time, and keeps the run's times so far.
class CaseMeasurer {
public:
    /// All of these must outlive it.
    CaseMeasurer(const Plan& plan, const protocol::Survey& survey, runners::RunnerPool& runners,
                 const protocol::Listener& listener, TimeLeft& time_left)
        : plan_(plan),
          machine_(survey.machine),
          runners_(runners),
          listener_(listener),
          time_left_(time_left),
          history_(survey.machine, survey.ceilings) {}

    /// Empty if it is put off.
    std::optional<Result> result_of(const Candidate& candidate, Pass pass, const Budget& budget);

    [[nodiscard]] const predict::History& history() const { return history_; }
    [[nodiscard]] const CasePredictor& predictor() const { return predictor_; }

private:
    [[nodiscard]] std::optional<std::string> refusal_of_code(const Case& to_measure) const;
    [[nodiscard]] double wait_seconds_for(const Case& to_measure, double predicted_seconds, const Budget& budget) const;
    [[nodiscard]] bool deserves_another_try(const Result& result, int tries) const;
    Result measure_with_retries(const Case& to_measure, double call_seconds, const Budget& budget);

    const Plan& plan_;
    const Machine& machine_;
    runners::RunnerPool& runners_;
    const protocol::Listener& listener_;
    TimeLeft& time_left_;
    /// Each case of the user's that ended its runner, and whether by not ending itself.
    std::vector<std::pair<Case, bool>> code_faults_;
    predict::History history_;
    CasePredictor predictor_{history_, runners_};
};

} // namespace breakeven::schedule
