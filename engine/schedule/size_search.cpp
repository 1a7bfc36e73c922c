#include "engine/schedule/size_search.h"

#include <algorithm>
#include <cmath>

#include "engine/operations/operation.h"
#include "engine/predict/time_model.h"

namespace breakeven::schedule {
namespace {

/// A step up a range multiplies the size, the work and the time of measuring by no more than these. Further off, the
/// times so far no longer tell which cases are worth measuring.
constexpr Index longest_step = 16;
constexpr double most_growth_in_work = 64;
constexpr double most_growth_in_seconds = 6;

/// A range that ends level goes on to this multiple of its last size.
constexpr Index farthest_past_range = 8;

/// A slow machine needs time to finish its answer too. So however long the climb took, the deadline for the most worth
/// is no earlier than this multiple of that time.
constexpr double most_multiple_of_climb = 1.3;

/// The lesser sizes may go on to this multiple of the time at which those of full worth ended.
constexpr double narrowing_multiple = 1.2;

/// A larger size only extends the curves once the answer is settled.
constexpr double worth_of_longer_curves = 0.45;

} // namespace

double growth_in_work(const Series& series, Index from, Index to) {
    if (series.operation->work == nullptr) {
        return std::pow(static_cast<double>(to) / static_cast<double>(from), 3);
    }
    const auto amount = [&](Index size) {
        const Work work = work_of(series.at(size));
        return std::max(work.flop_count, work.moved_bytes());
    };
    return amount(to) / amount(from);
}

double Deadlines::for_worth(double worth) const {
    return std::max(std::lerp(for_least_worth, for_most_worth, worth * worth), std::min(for_narrowing, for_most_worth));
}

Deadlines deadlines_of(const Plan& plan, StageEnds ends) {
    if (plan.coverage == Coverage::quick) {
        return {0.5, 0.87};
    }
    if (plan.coverage == Coverage::whole) {
        // Whoever raises the budget is ready to wait longer.
        const double least_seconds =
            (plan.purpose == Purpose::lesson ? 1 : 2) * std::max(1.0, plan.budget.seconds / Budget{}.seconds);
        const double end = ends.before_search + std::max(least_seconds, ends.before_search);
        return {end, end};
    }
    const Deadlines usual = plan.purpose == Purpose::scoreboard ? Deadlines{1.4, 2.6} : Deadlines{1.6, 3.8};
    return {usual.for_least_worth, std::max(usual.for_most_worth, most_multiple_of_climb * ends.before_search),
            narrowing_multiple * ends.full_worth};
}

SizeSearch::SizeSearch(std::vector<analysis::Curves> curves, SizeRange range, Index largest)
    : curves_(std::move(curves)), range_(range), largest_(largest) {
    for (const analysis::Curves& one : curves_) {
        beyond_ = std::max(beyond_, analysis::beyond_largest_size(one));
    }
}

std::optional<Index> SizeSearch::step_to_an_answer(const std::function<double(Index)>& seconds_at) const {
    if (largest_ >= range_.last || beyond_ == analysis::Beyond::settled) {
        return std::nullopt;
    }
    const Series& series = curves_.front().series;
    const predict::TimeModel model(*curves_.front().recording);
    const auto fits_in_cache = [&](Index size) { return model.fits_in_cache(work_of(series.at(size)), Device::cpu); };
    const double most_seconds = most_growth_in_seconds * seconds_at(largest_);
    Index size = 2 * largest_;
    // The first size past the CPU's cache may settle the answer, so no step goes further.
    while (size < range_.last && size < longest_step * largest_ && fits_in_cache(size) == fits_in_cache(largest_)) {
        const Index further = std::min(2 * size, range_.last);
        // Stopping just short of that size would cost both.
        const double allowance = fits_in_cache(further) == fits_in_cache(size) ? 1 : 2;
        if (growth_in_work(series, largest_, further) > most_growth_in_work ||
            seconds_at(further) > allowance * most_seconds) {
            break;
        }
        size = further;
    }
    return std::min(size, range_.last);
}

std::optional<analysis::WantedSize> SizeSearch::next(
    const std::function<double(const analysis::WantedSize&)>& seconds_for, double spent_seconds, Deadlines deadlines,
    bool may_pass_range) const {
    std::vector<analysis::WantedSize> wanted = wanted_above(may_pass_range);
    for (const analysis::Curves& curves : curves_) {
        std::ranges::copy(analysis::sizes_wanted_in_gaps(curves), std::back_inserter(wanted));
    }
    std::optional<analysis::WantedSize> best;
    std::pair<bool, double> best_rank;
    for (const analysis::WantedSize& one : wanted) {
        const double seconds = seconds_for(one);
        // A size whose cases would all be skipped takes no time, and tells nothing.
        if (seconds > 0 && spent_seconds + seconds <= deadlines.for_worth(one.worth)) {
            if (const std::pair rank{one.worth >= 1, one.worth / seconds}; rank > best_rank) {
                best = one;
                best_rank = rank;
            }
        }
    }
    return best;
}

std::vector<analysis::WantedSize> SizeSearch::wanted_above(bool may_pass_range) const {
    if (largest_ < range_.last) {
        return {
            {std::min(2 * largest_, range_.last), beyond_ == analysis::Beyond::settled ? worth_of_longer_curves : 1}};
    }
    // As within a range, steps of 3/2 and 4/3 take turns, which keeps the sizes round.
    const Index size = largest_ % 3 == 0 ? largest_ / 3 * 4 : largest_ + (largest_ + 1) / 2;
    if (may_pass_range && beyond_ == analysis::Beyond::level && size <= farthest_past_range * range_.last) {
        return {{size, 1}};
    }
    return {};
}

} // namespace breakeven::schedule
