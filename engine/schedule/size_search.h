#pragma once

#include <functional>
#include <optional>

#include "engine/analysis/verdict/refine.h"

// Which size of a range comes next. The rule: of the sizes that are wanted and would end in time, take the one that is
// worth most for each second that it costs, after any that has the full worth of 1. The more a size is worth, the later
// it may end.
namespace breakeven::schedule {

/// The seconds since the series began by which a size must end.
struct Deadlines {
    double for_least_worth = 0;
    double for_most_worth = 0;
    /// Raises the lesser sizes' deadlines, up to `for_most_worth`, so that a late answer can still be narrowed.
    double for_narrowing = 0;

    [[nodiscard]] double for_worth(double worth) const;
};

/// When the stages of a series ended, in seconds since it began.
struct StageEnds {
    /// Its climb, or its planned sizes.
    double before_search = 0;
    /// Those, and the search's latest size of full worth.
    double full_worth = 0;
};

Deadlines deadlines_of(const Plan& plan, StageEnds ends = {});

/// In flops or bytes, whichever are more. Work that has no counts is taken to grow as a matrix product's does.
double growth_in_work(const Series& series, Index from, Index to);

/// A view of the series that share their CPU times. Make it again after each size.
class SizeSearch {
public:
    /// `largest` is the largest size that was tried.
    SizeSearch(std::vector<analysis::Curves> curves, SizeRange range, Index largest);

    /// The next long step up the range, while a larger size could still change the answer.
    /// `seconds_at` predicts the time of all the cases at a size.
    [[nodiscard]] std::optional<Index> step_to_an_answer(const std::function<double(Index)>& seconds_at) const;

    /// By the rule above. With `may_pass_range`, a range that ends level goes on.
    /// `seconds_for` predicts the time of the cases that a wanted size would add.
    [[nodiscard]] std::optional<analysis::WantedSize> next(
        const std::function<double(const analysis::WantedSize&)>& seconds_for, double spent_seconds,
        Deadlines deadlines, bool may_pass_range) const;

private:
    [[nodiscard]] std::vector<analysis::WantedSize> wanted_above(bool may_pass_range) const;

    std::vector<analysis::Curves> curves_;
    SizeRange range_;
    Index largest_;
    analysis::Beyond beyond_ = analysis::Beyond::settled;
};

} // namespace breakeven::schedule
