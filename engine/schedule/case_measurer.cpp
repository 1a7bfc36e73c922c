#include "engine/schedule/case_measurer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/model/units.h"
#include "engine/platform/clock.h"
#include "engine/schedule/cost.h"
#include "engine/schedule/dropping.h"
#include "engine/schedule/skipping.h"

namespace breakeven::schedule {
namespace {

/// A case this slow waits for the last pass, so that it does not hold up the first sight of the curve.
constexpr double postponed_seconds = 3;
/// A case of longer calls outlasts a passing disturbance, and is too costly to try twice.
constexpr double retried_call_seconds = 0.01;

} // namespace

std::optional<Result> CaseMeasurer::result_of(const Candidate& candidate, Pass pass, const Budget& budget) {
    const Case& to_measure = candidate.to_measure;
    auto refusal = candidate.refusal.empty() ? too_large(to_measure, machine_) : candidate.refusal;
    refusal = refusal ? refusal : refusal_of_code(to_measure);
    if (refusal) {
        return Result{.measured = to_measure, .status = Status::skipped, .message = *refusal};
    }
    const double call_seconds = predictor_.call_seconds(to_measure);
    refusal = too_slow(to_measure, call_seconds, plan_.case_limit_seconds, machine_, history_.model());
    // By the last pass, nearer and cheaper sizes may have ruled it out.
    const bool can_wait =
        candidate.has_few_threads(machine_) && predicted_slowdown(candidate, history_).value_or(HUGE_VAL) > 1;
    const double worth_seconds = can_wait ? plan_.budget.seconds : postponed_seconds;
    if (pass == Pass::coarse && (refusal || predict::least_case_seconds(to_measure, call_seconds) > worth_seconds)) {
        return std::nullopt;
    }
    if (refusal) {
        return Result{.measured = to_measure, .status = Status::skipped, .message = *refusal};
    }
    if (!candidate.has_fewer_beside || runners_.other_programs().leaves_free(*to_measure.threads)) {
        return measure_with_retries(to_measure, call_seconds, budget);
    }
    if (pass != Pass::last) {
        return std::nullopt; // The machine may be quiet by the last pass.
    }
    return Result{.measured = to_measure,
                  .status = Status::skipped,
                  .message = "Other programs left too few cores free for these threads.",
                  .disturbances = {Disturbance::too_busy}};
}

/// Starting a runner again takes seconds, so a fault of the user's code is not repeated in each mode.
std::optional<std::string> CaseMeasurer::refusal_of_code(const Case& to_measure) const {
    for (const auto& [measured, timed_out] : code_faults_) {
        if (measured.series == to_measure.series && measured.implementation == to_measure.implementation &&
            measured.device == to_measure.device &&
            (timed_out ? measured.size <= to_measure.size && history_.times_of(to_measure).lower_bound(measured.size) ==
                                                                 history_.times_of(to_measure).end()
                       : measured.size == to_measure.size)) {
            return timed_out ? fmt::format("It did not end at n = {}.", measured.size) : "It has crashed at this size.";
        }
    }
    if (const double seconds = predictor_.reference_seconds(to_measure); seconds > plan_.case_limit_seconds / 2) {
        return fmt::format(
            "Too slow to check: the CPU side is predicted to take {}. Raise the case limit (--case-limit) to "
            "measure this.",
            format_seconds(seconds));
    }
    return std::nullopt;
}

double CaseMeasurer::wait_seconds_for(const Case& to_measure, double predicted_seconds, const Budget& budget) const {
    // Predictions are rough, and a library may load its kernels in the first call.
    const double longest = 2 * plan_.case_limit_seconds;
    // A user's code may never end. It still needs time for a compiler in its first call.
    const double for_code =
        std::max(plan_.case_limit_seconds / 2, 10 * (predicted_seconds + predictor_.reference_seconds(to_measure)));
    return (to_measure.implementation->by_user() ? std::min(longest, for_code) : longest) + 4 * budget.seconds + 5;
}

Result CaseMeasurer::measure_with_retries(const Case& to_measure, double call_seconds, const Budget& budget) {
    const double predicted = predict::usual_case_seconds(to_measure, call_seconds, budget);
    if (predict::least_case_seconds(to_measure, call_seconds) > slow_case_seconds) {
        listener_(protocol::Warning{fmt::format("{} is predicted to take {}, at {} a call.", describe(to_measure),
                                                format_seconds(predicted), format_seconds(call_seconds))});
    }
    listener_(time_left_.progress(describe(to_measure)));
    const double wait_seconds = wait_seconds_for(to_measure, predicted, budget);
    const double start = platform::now_seconds();
    auto attempt = runners_.measure(to_measure, budget, wait_seconds);
    auto& [result, timed_out] = attempt;
    // The last try stands whatever it shows. Keeping the fastest would favour a case that scatters.
    const std::optional<double> first_call_seconds = result.first_call_seconds;
    for (int tries = 1; deserves_another_try(result, tries); ++tries) {
        attempt = runners_.measure(to_measure, budget, wait_seconds);
        result.first_call_seconds = result.ok() ? first_call_seconds : std::nullopt;
    }
    time_left_.note_case(predicted, platform::now_seconds() - start);
    if (result.ok()) {
        history_.add(to_measure, result.total_seconds.median, result.had(Disturbance::shared_core));
    } else if (to_measure.implementation->by_user() && (timed_out || result.status == Status::crashed)) {
        code_faults_.emplace_back(to_measure, timed_out);
    } else if (timed_out) {
        predictor_.note_timeout(to_measure, wait_seconds);
    }
    return std::move(result);
}

bool CaseMeasurer::deserves_another_try(const Result& result, int tries) const {
    if (result.had(Disturbance::too_busy)) {
        return tries < 2 && runners_.other_programs().leaves_free(result.measured.threads.value_or(1));
    }
    if (!result.ok() || result.total_seconds.median >= retried_call_seconds || plan_.coverage == Coverage::quick) {
        return false;
    }
    const bool matters = plan_.coverage == Coverage::whole || predictor_.may_lead_as_predicted(result);
    return (tries < 2 && matters && predictor_.is_surprisingly_slow(result)) ||
           (tries < 3 && predictor_.may_lead_unshared(result));
}

} // namespace breakeven::schedule
