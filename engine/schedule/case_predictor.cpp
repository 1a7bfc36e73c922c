#include "engine/schedule/case_predictor.h"

#include <algorithm>
#include <cmath>

#include "engine/predict/time_model.h"

namespace breakeven::schedule {
namespace {

/// A time within this factor of the best may turn out to be the best.
constexpr double near = 1.3;

} // namespace

double CasePredictor::call_seconds(const Case& to_measure) {
    double seconds = history_.predict(to_measure);
    const auto batch = static_cast<double>(to_measure.problem().batch);
    if (to_measure.device == Device::gpu && !to_measure.implementation->by_user() && batch >= 4096 &&
        seconds / batch < 1e-3 && !history_.extrapolate(to_measure)) {
        seconds = std::max(seconds, batch * seconds_per_member(to_measure));
    }
    for (const auto& [measured, least_seconds] : timeouts_) {
        const predict::History::Times& times = history_.times_of(to_measure);
        const bool ended_since = times.lower_bound(measured.size) != times.end();
        if (measured.series == to_measure.series && variant_of(measured) == variant_of(to_measure) &&
            measured.size <= to_measure.size && !ended_since) {
            seconds = std::max(seconds, least_seconds);
        }
    }
    return seconds;
}

/// Where a library has no batched routine, its implementation is a loop, and thousands of times slower than the
/// ceilings suggest. Two small batches show that within milliseconds. They are not recorded.
double CasePredictor::seconds_per_member(Case to_measure) {
    to_measure.transfer = Transfer::resident;
    const auto [known, fresh] = seconds_per_member_.try_emplace(to_measure, 0);
    if (fresh) {
        const auto trial = [&](Index batch) {
            to_measure.series.batch = {batch};
            const Result result = runners_.measure(to_measure, {.seconds = 0, .tolerance = 1}, 60).result;
            return result.ok() ? result.total_seconds.median : 0;
        };
        const double few = trial(16);
        known->second = (trial(144) - few) / 128;
        // A batched routine that is not yet full seems to pay a little for each member too.
        known->second = known->second > history_.model().ceilings().gpu->launch_seconds / 10 ? known->second : 0;
    }
    return known->second;
}

double CasePredictor::reference_seconds(const Case& to_measure) const {
    double seconds = 0;
    if (to_measure.device == Device::gpu && to_measure.series.operation->own) {
        for (const auto& [variant, times] : history_.variants_of(to_measure.series)) {
            const double own =
                variant.device == Device::cpu ? history_.extrapolate(by_variant(to_measure, variant)).value_or(0) : 0;
            seconds = seconds == 0 || (own > 0 && own < seconds) ? own : seconds;
        }
    }
    return seconds;
}

void CasePredictor::note_timeout(const Case& measured, double waited_seconds) {
    timeouts_.push_back({measured, waited_seconds / predict::least_case_seconds(measured, 1)});
}

bool CasePredictor::is_surprisingly_slow(const Result& result) const {
    const predict::History::Times& times = history_.times_of(result.measured);
    const auto nearby = times.lower_bound((result.measured.size + 1) / 2);
    return nearby != times.end() && nearby->first <= 2 * result.measured.size &&
           result.total_seconds.median > 1.5 * history_.extrapolate(result.measured).value_or(HUGE_VAL);
}

bool CasePredictor::may_lead_as_predicted(const Result& result) const {
    return result.measured.device == Device::gpu ||
           would_lead_if_faster(result, near * result.total_seconds.median / history_.predict(result.measured));
}

bool CasePredictor::may_lead_unshared(const Result& result) const {
    return result.had(Disturbance::shared_core) && would_lead_if_faster(result, shared_core_slowness);
}

bool CasePredictor::deserves_measured_plan(const Case& to_measure) const {
    const double seconds = history_.predict(to_measure);
    return predict::plan_measuring_seconds(to_measure) > 0 &&
           std::ranges::none_of(history_.variants_of(to_measure.series), [&](const auto& entry) {
               const Variant& rival = entry.first;
               // Another library that is near stands for what measuring would gain.
               const double limit = rival.implementation == to_measure.implementation ? seconds / near : seconds * near;
               return rival.device == Device::cpu &&
                      history_.extrapolate(by_variant(to_measure, rival)).value_or(HUGE_VAL) < limit;
           });
}

bool CasePredictor::would_lead_if_faster(const Result& result, double factor) const {
    return std::ranges::none_of(history_.variants_of(result.measured.series), [&](const auto& entry) {
        const auto& [variant, times] = entry;
        const auto here = times.find(result.measured.size);
        return variant.device == Device::cpu && here != times.end() &&
               here->second < result.total_seconds.median / factor;
    });
}

bool CasePredictor::is_close(const Case& to_measure, const std::vector<Candidate>& all) const {
    const auto counts = [&](const Implementation& implementation, Device device) {
        return !implementation.teaching &&
               (implementation.by_user() || std::ranges::none_of(all, [&](const Candidate& other) {
                    return other.to_measure.device == device && other.to_measure.implementation->by_user();
                }));
    };
    double cpu_best = HUGE_VAL;
    std::map<std::pair<Precision, Transfer>, double> gpu_best;
    for (const Candidate& candidate : all) {
        const Case& other = candidate.to_measure;
        if (const auto seconds = history_.extrapolate(other); seconds && counts(*other.implementation, other.device)) {
            double& best = other.transfer
                               ? gpu_best.try_emplace({other.series.precision, *other.transfer}, HUGE_VAL).first->second
                               : cpu_best;
            best = std::min(best, *seconds);
        }
    }
    const double seconds = history_.predict(to_measure);
    if (!counts(*to_measure.implementation, to_measure.device) || seconds > near * near * cpu_best) {
        return false;
    }
    if (to_measure.device == Device::cpu) {
        return seconds <= near * cpu_best;
    }
    const double best = gpu_best[{to_measure.series.precision, *to_measure.transfer}];
    return seconds <= near * best && best * near * near >= cpu_best;
}

} // namespace breakeven::schedule
