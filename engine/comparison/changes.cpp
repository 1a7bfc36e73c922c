#include "engine/comparison/changes.h"

#include <cmath>
#include <map>
#include <set>

#include "engine/analysis/rates.h"
#include "engine/comparison/noise.h"
#include "engine/model/statistics.h"

namespace breakeven::comparison {
namespace {

// In standard deviations. There are many cases and several curves, so each must be surer than the whole for the chance
// of any false alarm to stay under 5%; and a case's noise has long tails.
constexpr double deviations_of_whole = 2;
constexpr double deviations_of_curve = 3.2;
constexpr double deviations_of_two_cases = 5; ///< Of one curve.
constexpr double deviations_of_case = 7;
/// A run's noise is that of its noisiest curves, and would hide a doubling in a smooth one, such as a GPU's. So two
/// cases of a curve also count once they pass both of these, which two unchanged ones did in one of forty pairs of real
/// sweeps.
constexpr double least_factor_of_two_cases = 1.5;
constexpr double own_deviations_of_two_cases = 2.5;

/// The part of the cases' variance that a whole run shares, and one curve. No number of cases averages it away, and one
/// pair of runs cannot show it; these shares are from repeated sweeps on a shared machine.
constexpr double variance_shared_by_run = 0.12;
constexpr double variance_shared_by_curve = 0.2;

/// A case without its size.
using CurveKey = std::tuple<Series, Variant, bool>;
using TimedCurves = std::map<CurveKey, analysis::Curve>;

TimedCurves timed_curves_of(const recording::Recording& recording) {
    TimedCurves curves;
    for (const Result& result : recording.results) {
        if (result.ok() && !result.is_modelled()) {
            curves[{result.measured.series, variant_of(result.measured), result.measured.cold}].push_back(&result);
        }
    }
    for (auto& [key, curve] : curves) {
        std::ranges::sort(curve, {}, [](const Result* result) { return result->measured.size; });
    }
    return curves;
}

std::size_t cases_in(const TimedCurves& curves) {
    std::size_t count = 0;
    for (const auto& [key, curve] : curves) {
        count += curve.size();
    }
    return count;
}

/// A curve's cases, each with its own scatter for its noise, and the changes of their fastest samples.
struct PairedCurve {
    std::vector<CaseChange> cases;
    std::vector<double> of_fastest;
    /// By the older curve alone.
    double own_deviation = 0;
};

/// The ratios at the new curve's sizes. A curve bends too much for its time to be read off a wide gap, so that is done
/// only where the two have no size in common.
std::vector<analysis::Ratio> ratios_to_judge(const analysis::Curve& old_curve, const analysis::Curve& new_curve) {
    constexpr double widest_gap = 1.6;
    std::vector<analysis::Ratio> ratios = analysis::speedups_over_overlap(old_curve, new_curve);
    const auto is_at_old_size = [](const analysis::Ratio& ratio) {
        return ratio.reference->measured.size == ratio.size;
    };
    if (std::ranges::any_of(ratios, is_at_old_size)) {
        std::erase_if(ratios, [&](const analysis::Ratio& ratio) {
            const auto above = std::ranges::find(old_curve, ratio.reference);
            return !is_at_old_size(ratio) && static_cast<double>((*above)->measured.size) >
                                                 widest_gap * static_cast<double>((*std::prev(above))->measured.size);
        });
    }
    return ratios;
}

PairedCurve paired(const analysis::Curve& old_curve, const analysis::Curve& new_curve, std::set<const Result*>& used) {
    PairedCurve pairs{.own_deviation = deviation_by_roughness(old_curve)};
    for (const analysis::Ratio& ratio : ratios_to_judge(old_curve, new_curve)) {
        const double change = -std::log(ratio.speedup.median);
        const bool both_sampled = !ratio.reference->sample_seconds.empty() && !ratio.subject->sample_seconds.empty();
        pairs.cases.push_back({ratio.subject,
                               ratio.subject->total_seconds.median * ratio.speedup.median,
                               ratio.reference->measured.size != ratio.size,
                               {change, std::log(ratio.speedup.high / ratio.speedup.low) / 2}});
        pairs.of_fastest.push_back(
            change + (both_sampled ? median_over_fastest(*ratio.reference) - median_over_fastest(*ratio.subject) : 0));
        used.insert(ratio.reference);
    }
    return pairs;
}

/// Adds the noise between runs to each case's own.
void add_noise_of_cases(PairedCurve& curve, double deviation) {
    const double of_two_cases =
        std::min(deviations_of_two_cases * deviation,
                 std::max(std::log(least_factor_of_two_cases), own_deviations_of_two_cases * curve.own_deviation));
    const auto noise_at = [&](std::size_t index, double between_runs) {
        const Change& change = curve.cases[index].change;
        // Other programs slow most samples and spare some, where slower code slows the fastest one too.
        const double not_in_fastest = std::max(0.0, change.value - curve.of_fastest[index]);
        return std::hypot(change.noise, between_runs) + not_in_fastest;
    };
    int slower = 0;
    for (std::size_t index = 0; index < curve.cases.size(); ++index) {
        slower += curve.cases[index].change.value > noise_at(index, of_two_cases) ? 1 : 0;
    }
    for (std::size_t index = 0; index < curve.cases.size(); ++index) {
        curve.cases[index].change.noise = noise_at(index, slower > 1 ? of_two_cases : deviations_of_case * deviation);
    }
}

/// A few such cases are a passing disturbance, which the noise allows for.
bool was_too_busy(const recording::Recording& run) {
    return 10 * std::ranges::count_if(run.results,
                                      [](const Result& result) { return result.had(Disturbance::too_busy); }) >
           std::ssize(run.results);
}

Change pooled(const std::vector<double>& changes, double deviation, double shared_variance, double deviations) {
    // A median's variance is π/2 that of a mean.
    const double variance = std::min(1.0, shared_variance + 1.57 / static_cast<double>(changes.size()));
    return {median(changes), deviations * deviation * std::sqrt(variance)};
}

} // namespace

bool Change::is_over(double share) const {
    return value > std::max(std::log1p(share), noise);
}

bool Changes::passes(double share) const {
    return !too_busy && new_faults.empty() && lost_times.empty() && !overall.is_over(share) &&
           std::ranges::none_of(curves, [&](const CurveChange& curve) {
               return curve.change.is_over(share) || std::ranges::any_of(curve.cases, [&](const CaseChange& one) {
                          return one.change.is_over(share);
                      });
           });
}

Changes changes_between(const recording::Recording& old_run, const recording::Recording& new_run) {
    const TimedCurves old_curves = timed_curves_of(old_run);
    const TimedCurves new_curves = timed_curves_of(new_run);
    std::vector<PairedCurve> pairs;
    std::vector<const analysis::Curve*> paired_old_curves;
    std::vector<double> all;
    std::set<const Result*> used;
    for (const auto& [key, curve] : new_curves) {
        if (const auto before = old_curves.find(key); before != old_curves.end()) {
            pairs.push_back(paired(before->second, curve, used));
            paired_old_curves.push_back(&before->second);
            all.insert(all.end(), pairs.back().of_fastest.begin(), pairs.back().of_fastest.end());
        }
    }
    std::erase_if(pairs, [](const PairedCurve& curve) { return curve.cases.empty(); });

    Changes changes{.too_busy = was_too_busy(old_run) || was_too_busy(new_run)};
    const double deviation = deviation_between_runs(paired_old_curves, all);
    for (PairedCurve& curve : pairs) {
        // A curve that is a case or two is one of many chances for a false alarm, as a case is.
        const double deviations = curve.cases.size() < 3 && pairs.size() > 1 ? deviations_of_case : deviations_of_curve;
        add_noise_of_cases(curve, deviation);
        changes.curves.push_back(
            {std::move(curve.cases), pooled(curve.of_fastest, deviation, variance_shared_by_curve, deviations)});
    }
    if (!all.empty()) {
        changes.overall = pooled(all, deviation, variance_shared_by_run, deviations_of_whole);
    }
    changes.only_old = cases_in(old_curves) - used.size();
    changes.only_new = cases_in(new_curves) - all.size();

    changes.lost_times = lost_times_between(old_run, new_run);

    std::set<Case> old_faults;
    const auto is_fault = [](const Result& result) { return !result.ok() && result.status != Status::skipped; };
    for (const Result& result : old_run.results) {
        if (is_fault(result)) {
            old_faults.insert(result.measured);
        }
    }
    for (const Result& result : new_run.results) {
        if (is_fault(result) && !old_faults.contains(result.measured)) {
            changes.new_faults.push_back(&result);
        }
    }
    return changes;
}

} // namespace breakeven::comparison
