#include "engine/analysis/check.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "engine/analysis/hardware_model.h"
#include "engine/model/implementations.h"

namespace breakeven {
namespace {

constexpr double impossible_below = 0.8;
constexpr double slow_above_measured = 2;
constexpr double slow_above_modelled = 3;

double distance(double seconds, double other) {
    return std::abs(std::log(seconds / other));
}

double distance(const Problem& problem, const Problem& other) {
    double sum = 0;
    for (const auto dimension : {&Problem::rows, &Problem::cols, &Problem::inner, &Problem::batch}) {
        sum += distance(static_cast<double>(problem.*dimension), static_cast<double>(other.*dimension));
    }
    return sum;
}

/// Our results for the claim's operation, precision and transpose on its device.
class Evidence {
public:
    Evidence(const Claim& claim, const Recording& recording) : problem_(claim.problem), recording_(&recording) {
        if (claim.device == Device::cpu) {
            problem_.precision = cpu_precision(problem_.precision);
        }
        for (const Result& result : recording.results) {
            const Series& series = result.measured.series;
            if (result.ok() && result.measured.device == claim.device && series.operation == problem_.operation &&
                series.precision == problem_.precision && series.transpose == problem_.transpose) {
                results_.push_back(&result);
            }
        }
    }

    /// Our best time if we have that very problem; else the model's, corrected by its error on the nearest one.
    [[nodiscard]] std::optional<Expectation> expect(std::optional<Transfer> transfer, bool one_thread = false) const {
        constexpr double farthest_neighbour = 3;
        const Result* nearest = nullptr;
        std::pair least{farthest_neighbour, 0.0};
        for (const Result* result : results_) {
            const Case& measured = result->measured;
            const std::pair rank{distance(problem_, measured.problem()), result->total_seconds.median};
            if (measured.transfer == transfer && !is_teaching(measured.implementation) &&
                (!one_thread || measured.threads == 1) && rank < least) {
                nearest = result;
                least = rank;
            }
        }
        if (nearest != nullptr && nearest->measured.problem() == problem_) {
            return Expectation{transfer, nearest->total_seconds.median, false};
        }
        const auto model = [&](const Problem& problem) {
            return one_thread ? modelled_one_thread_seconds(problem, *recording_)
                              : modelled_seconds(problem, transfer, *recording_);
        };
        const std::optional<double> seconds = model(problem_);
        if (!seconds || *seconds <= 0) {
            return std::nullopt;
        }
        const double correction =
            nearest == nullptr ? 1 : nearest->total_seconds.median / *model(nearest->measured.problem());
        return Expectation{transfer, *seconds * correction, true};
    }

    /// The result of that very problem whose time is nearest, if it is near. Fewer threads are another cause.
    [[nodiscard]] std::optional<Result> resembling(double seconds, std::optional<Transfer> transfer) const {
        std::optional<Result> nearest;
        double least = std::log(1.5);
        for (const Result* result : results_) {
            const Case& measured = result->measured;
            const double gap = distance(seconds, result->total_seconds.median);
            if (measured.problem() == problem_ && measured.transfer == transfer && gap < least &&
                !is_teaching(measured.implementation) &&
                (transfer || measured.threads == recording_->machine.cpu.threads)) {
                nearest = *result;
                least = gap;
            }
        }
        return nearest;
    }

    /// What the ceilings allow, or less if we ourselves saw less.
    [[nodiscard]] std::optional<double> least_seconds(std::optional<Transfer> transfer) const {
        const auto& [cpu, gpu] = recording_->ceilings;
        // Pageable copies beat a ceiling that was disturbed, or when they come from the CPU's cache. None beats the
        // link.
        const bool link_alone = transfer == Transfer::pageable &&
                                ((gpu && gpu->disturbed) || fits_in_cache(problem_, Device::cpu, recording_->machine));
        const std::optional<Floors> floors = floors_of(problem_, link_alone ? Transfer::pinned : transfer, *recording_);
        if (!floors || (!transfer && cpu->disturbed)) {
            return std::nullopt;
        }
        double least = floors->seconds();
        for (const Result* result : results_) {
            const bool bounds_it = result->measured.transfer == transfer || transfer == Transfer::resident;
            if (bounds_it && result->measured.problem() == problem_) {
                least = std::min({least, result->total_seconds.low, result->queued_seconds.value_or(least)});
                for (const double seconds : result->sample_seconds) {
                    least = std::min(least, seconds);
                }
            }
        }
        return least;
    }

private:
    Problem problem_;
    const Recording* recording_;
    std::vector<const Result*> results_;
};

/// The claim's own mode, or without one every mode that we measured and the three that the ceilings can model.
std::vector<Expectation> expectations_for(const Claim& claim, const Evidence& evidence) {
    std::vector<Expectation> expectations;
    if (claim.device == Device::cpu || claim.transfer) {
        if (const auto expected = evidence.expect(claim.device == Device::cpu ? std::nullopt : claim.transfer)) {
            expectations.push_back(*expected);
        }
        return expectations;
    }
    for (const Transfer transfer : {Transfer::pageable, Transfer::pinned, Transfer::resident}) {
        if (const auto expected = evidence.expect(transfer)) {
            expectations.push_back(*expected);
        }
    }
    for (const Transfer transfer : {Transfer::staged, Transfer::overlapped}) {
        if (const auto expected = evidence.expect(transfer); expected && !expected->modelled) {
            expectations.push_back(*expected);
        }
    }
    return expectations;
}

double leeway_of(const Expectation& expected) {
    return expected.modelled ? slow_above_modelled : slow_above_measured;
}

bool accounts_for(const std::optional<Expectation>& expected, double seconds) {
    return expected && seconds <= expected->seconds * leeway_of(*expected);
}

/// A cause that would make the time far longer than the claim is not its cause.
bool is_reached_by(const std::optional<Expectation>& expected, double seconds) {
    return expected && seconds * leeway_of(*expected) >= expected->seconds;
}

Suspect why_impossible(const Claim& claim, const Evidence& evidence) {
    if (claim.device == Device::cpu) {
        return Suspect::work_not_done;
    }
    const bool kernel_fits = claim.seconds >= impossible_below * *evidence.least_seconds(Transfer::resident);
    return kernel_fits ? Suspect::copies_left_out : Suspect::no_synchronisation;
}

Suspect why_slow_on_cpu(const Assessment& assessment, const Evidence& evidence) {
    constexpr double interpreter_seconds = 10e-6;
    const Claim& claim = assessment.claim;
    if (claim.seconds < interpreter_seconds) {
        return Suspect::call_overhead;
    }
    if (assessment.resembled) {
        return Suspect::other_implementation;
    }
    if (const auto alone = evidence.expect(std::nullopt, true); accounts_for(alone, claim.seconds)) {
        return is_reached_by(alone, claim.seconds) ? Suspect::one_thread : Suspect::few_threads;
    }
    const double member_seconds = claim.seconds / static_cast<double>(claim.problem.batch);
    return claim.problem.batch > 1 && member_seconds > interpreter_seconds / 10 ? Suspect::looped_routine
                                                                                : Suspect::naive_code;
}

Suspect why_slow_on_gpu(const Assessment& assessment, const Evidence& evidence, const Ceilings& ceilings) {
    constexpr double quickest_launch_seconds = 2e-6;
    constexpr double wrapper_seconds = 300e-6;
    constexpr double typical_startup_seconds = 0.4;
    constexpr Index fewest_members = 16;
    const Claim& claim = assessment.claim;
    const double extra_seconds = claim.seconds - assessment.upper.seconds;
    const double startup_seconds = ceilings.gpu ? ceilings.gpu->startup_seconds : typical_startup_seconds;
    if (assessment.resembled) {
        return Suspect::other_implementation;
    }
    if (claim.problem.batch >= fewest_members &&
        extra_seconds >= static_cast<double>(claim.problem.batch) * quickest_launch_seconds) {
        return Suspect::looped_routine;
    }
    if (extra_seconds < wrapper_seconds && assessment.upper.seconds < wrapper_seconds / 10) {
        return Suspect::call_overhead;
    }
    const bool resident = claim.transfer == Transfer::resident;
    if (accounts_for(evidence.expect(Transfer::pageable), claim.seconds) &&
        is_reached_by(evidence.expect(resident ? Transfer::pinned : Transfer::pageable), claim.seconds)) {
        return resident ? Suspect::copies_included : Suspect::pageable_memory;
    }
    // From a library's handle alone to a whole framework's first use of the card.
    if (extra_seconds >= startup_seconds / 20 && extra_seconds <= startup_seconds * 5) {
        return Suspect::startup;
    }
    return extra_seconds < wrapper_seconds ? Suspect::call_overhead : Suspect::unknown;
}

} // namespace

Assessment assess(const Claim& claim, const Recording& against) {
    const Evidence evidence(claim, against);
    const bool on_gpu = claim.device == Device::gpu;
    const std::vector<Expectation> expectations = expectations_for(claim, evidence);
    if (expectations.empty()) {
        throw std::runtime_error(
            std::string("There is nothing to check this time against: neither a result for this case nor the ") +
            (on_gpu ? "GPU's" : "CPU's") + " ceilings. Check it against a recording that has them.");
    }
    const auto lowest_mode = on_gpu ? std::optional(claim.transfer.value_or(Transfer::resident)) : std::nullopt;
    Assessment assessment{.claim = claim,
                          .least_seconds = evidence.least_seconds(lowest_mode),
                          .upper = expectations.front().transfer == Transfer::pageable
                                       ? expectations.front()
                                       : std::ranges::max(expectations, {}, &Expectation::seconds),
                          .nearest = std::ranges::min(expectations, {}, [&](const Expectation& mode) {
                              return distance(mode.seconds, claim.seconds);
                          })};
    if (assessment.least_seconds && claim.seconds < impossible_below * *assessment.least_seconds) {
        assessment.outcome = Plausibility::impossible;
        assessment.suspect = why_impossible(claim, evidence);
    } else if (!accounts_for(assessment.upper, claim.seconds)) {
        assessment.outcome = Plausibility::slow;
        assessment.resembled = evidence.resembling(claim.seconds, assessment.upper.transfer);
        assessment.suspect =
            on_gpu ? why_slow_on_gpu(assessment, evidence, against.ceilings) : why_slow_on_cpu(assessment, evidence);
    }
    return assessment;
}

} // namespace breakeven
