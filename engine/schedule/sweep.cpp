#include "engine/schedule/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/analysis/refine.h"
#include "engine/model/units.h"
#include "engine/platform/clock.h"
#include "engine/predict/time_model.h"
#include "engine/schedule/case_predictor.h"
#include "engine/schedule/cost.h"
#include "engine/schedule/dropping.h"
#include "engine/schedule/skipping.h"
#include "engine/schedule/time_left.h"

namespace breakeven::schedule {
namespace {

/// A case this slow waits for the last pass, so that it does not hold up the first sight of the curve.
constexpr double postponed_seconds = 3;
/// A case of longer calls outlasts a passing disturbance, and is too costly to try twice.
constexpr double retried_call_seconds = 0.01;

enum class Pass { coarse, last };

/// For each size of one group, the cases that are still to be decided on.
struct PendingCases {
    SeriesGroup group;
    std::map<Index, std::vector<Candidate>> pending;
};

struct StudyProgress {
    const Study* study = nullptr;
    Candidates candidates;
    std::vector<PendingCases> groups;
    /// This study's results alone, for the crossover search.
    recording::Recording recording;
    double search_seconds = 0;
};

class Sweep {
public:
    Sweep(const Plan& plan, const protocol::Survey& survey, runners::RunnerPool& runners,
          const protocol::Listener& listener, std::stop_token stop)
        : plan_(plan), survey_(survey), runners_(runners), listener_(listener), stop_(std::move(stop)) {}

    void run() {
        const int search_rounds = plan_.studies.size() > 1 ? 2 : 10; // A scoreboard or a lesson is for breadth.
        for (const Study& study : plan_.studies) {
            parts_.push_back(part_for(study));
        }
        for (StudyProgress& part : parts_) {
            // Coarse first, so that the whole curve appears at once and then fills in.
            walk(part, 4, Pass::coarse);
            walk(part, 2, Pass::coarse);
            walk(part, 1, Pass::last);
            for (int round = 0; round < search_rounds && search(part); ++round) {
                part.search_seconds /= 2;
            }
            part.search_seconds = 0;
            measure_alternative(part);
        }
    }

private:
    StudyProgress part_for(const Study& study) {
        const auto ask = [this](Device device, const Series& series, Index size) {
            return runners_.offers(device, series, size);
        };
        StudyProgress part{.study = &study,
                           .candidates = Candidates(study, plan_.cold, survey_, ask),
                           .recording = {.plan = {.studies = {study}, .cold = plan_.cold, .budget = plan_.budget},
                                         .machine = survey_.machine,
                                         .ceilings = survey_.ceilings},
                           .search_seconds = usual_search_seconds(study, plan_.budget, survey_.machine)};
        for (const SeriesGroup& group : series_groups_of(study)) {
            PendingCases& cases = part.groups.emplace_back(PendingCases{group});
            for (const Index size : study.planned_sizes()) {
                cases.pending[size] = part.candidates.at(group, size);
            }
        }
        return part;
    }

    /// At the largest size that has a time, so that the verdict can say what the cheaper operation costs.
    void measure_alternative(const StudyProgress& part) {
        std::optional<Study> alternative = operations::alternative_to(*part.study);
        Index largest = 0;
        for (const Result& result : part.recording.results) {
            largest = std::max(largest, result.ok() ? result.measured.size : 0);
        }
        if (!alternative || largest == 0 || !part.study->implementations.empty() || !plan_.code.files.empty()) {
            return;
        }
        alternative->sizes = std::vector{largest};
        if (std::ranges::count(plan_.studies, alternative->operation, &Study::operation) == 0) {
            StudyProgress other = part_for(*alternative);
            walk(other, 1, Pass::last);
        }
    }

    /// Visits every `stride`-th size and the largest.
    void walk(StudyProgress& part, std::size_t stride, Pass pass) {
        const std::vector<Index> sizes = part.study->planned_sizes();
        for (PendingCases& cases : part.groups) {
            for (std::size_t step = 0; step < sizes.size(); ++step) {
                if (step % stride == 0 || step + 1 == sizes.size()) {
                    visit(part, cases.pending[sizes[step]], pass);
                }
            }
        }
    }

    /// One round of the crossover search. False once it has nothing to add.
    bool search(StudyProgress& part) {
        const auto* range = std::get_if<SizeRange>(&part.study->sizes);
        if (range == nullptr || !part.candidates.uses(Device::cpu) || !part.candidates.uses(Device::gpu)) {
            return false;
        }
        const recording::Recording so_far = part.recording;
        const std::vector<analysis::Curves> all = analysis::curves_of(so_far);
        for (PendingCases& cases : part.groups) {
            for (const Series& series : cases.group.gpu_series) {
                if (const analysis::Curves* curves = analysis::find_series(all, series)) {
                    refine(part, cases, analysis::next_refinement(*curves, *range));
                }
            }
        }
        return part.recording.results.size() > so_far.results.size();
    }

    /// The devices take turns, a size at a time, so that drift hits both.
    void refine(StudyProgress& part, PendingCases& cases, const analysis::Refinement& refinement) {
        const Budget budget{std::max(plan_.budget.seconds, refinement.budget.seconds),
                            std::min(plan_.budget.tolerance, refinement.budget.tolerance)};
        for (const Index size : refinement.sizes) {
            if (!cases.pending.contains(size)) {
                visit(part, cases.pending[size] = part.candidates.at(cases.group, size), Pass::last, budget);
            }
        }
    }

    /// In the search, the candidates that may decide who wins get `close_budget`. The others only fill their curves.
    void visit(StudyProgress& part, std::vector<Candidate>& pending, Pass pass,
               std::optional<Budget> close_budget = {}) {
        const std::vector<Candidate> all = pending;
        for (auto next = pending.begin(); next != pending.end();) {
            // Fewer threads are mostly measured only to be sure of them.
            const bool far = (close_budget || has_few_threads(*next)) && !predictor_.is_close(next->to_measure, all);
            const bool decided = decide(part, *next, pass, far ? brief_budget_ : close_budget.value_or(plan_.budget));
            next = decided || pass == Pass::last ? pending.erase(next) : next + 1;
        }
    }

    [[nodiscard]] bool has_few_threads(const Candidate& candidate) const {
        return candidate.droppable != Droppable::never && candidate.to_measure.threads < survey_.machine.cpu.threads;
    }

    /// Whether it gave a result. What a coarse pass leaves is judged again later, from nearer sizes.
    bool decide(StudyProgress& part, const Candidate& candidate, Pass pass, const Budget& budget) {
        if (stop_.stop_requested()) {
            throw runners::Stopped();
        }
        const Case& to_measure = candidate.to_measure;
        if (is_dropped(candidate, history_)) {
            return false;
        }
        auto refusal = candidate.refusal.empty() ? too_large(to_measure, survey_.machine) : candidate.refusal;
        refusal = refusal ? refusal : refusal_of_code(to_measure);
        if (refusal) {
            record(part, {.measured = to_measure, .status = Status::skipped, .message = *refusal});
            return true;
        }
        const double call_seconds = predictor_.call_seconds(to_measure);
        refusal = too_slow(to_measure, call_seconds, plan_.case_limit_seconds, survey_.machine, history_.model());
        // By the last pass, nearer and cheaper sizes may have ruled it out.
        const bool can_wait =
            has_few_threads(candidate) && predicted_slowdown(candidate, history_).value_or(HUGE_VAL) > 1;
        const double worth_seconds = can_wait ? plan_.budget.seconds : postponed_seconds;
        if (pass == Pass::coarse &&
            (refusal || predict::least_case_seconds(to_measure, call_seconds) > worth_seconds)) {
            return false;
        }
        record(part, refusal ? Result{.measured = to_measure, .status = Status::skipped, .message = *refusal}
                             : measure(to_measure, call_seconds, budget));
        return true;
    }

    /// Starting a runner again takes seconds, so a fault of the user's code is not repeated in each mode.
    [[nodiscard]] std::optional<std::string> refusal_of_code(const Case& to_measure) const {
        for (const auto& [measured, timed_out] : code_faults_) {
            if (measured.series == to_measure.series && measured.implementation == to_measure.implementation &&
                measured.device == to_measure.device &&
                (timed_out
                     ? measured.size <= to_measure.size && history_.times_of(to_measure).lower_bound(measured.size) ==
                                                               history_.times_of(to_measure).end()
                     : measured.size == to_measure.size)) {
                return timed_out ? fmt::format("It did not end at n = {}.", measured.size)
                                 : "It has crashed at this size.";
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

    [[nodiscard]] double wait_seconds_for(const Case& to_measure, double predicted_seconds,
                                          const Budget& budget) const {
        // Predictions are rough, and a library may load its kernels in the first call.
        const double longest = 2 * plan_.case_limit_seconds;
        // A user's code may never end. It still needs time for a compiler in its first call.
        const double for_code =
            std::max(plan_.case_limit_seconds / 2, 10 * (predicted_seconds + predictor_.reference_seconds(to_measure)));
        return (to_measure.implementation->by_user() ? std::min(longest, for_code) : longest) + 4 * budget.seconds + 5;
    }

    Result measure(const Case& to_measure, double call_seconds, const Budget& budget) {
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
        for (int tries = 1; deserves_another_try(result, tries); ++tries) {
            attempt = runners_.measure(to_measure, budget, wait_seconds);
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

    [[nodiscard]] bool deserves_another_try(const Result& result, int tries) const {
        return result.ok() && result.total_seconds.median < retried_call_seconds &&
               ((tries < 2 && predictor_.is_surprisingly_slow(result)) ||
                (tries < 3 && predictor_.may_lead_unshared(result)));
    }

    void record(StudyProgress& part, Result result) {
        result.work = result.ok() ? result.work
                                  : work_of(result.measured.problem()); // A case that no runner measured has none yet.
        part.recording.results.push_back(result);
        listener_(std::move(result));
    }

    [[nodiscard]] double seconds_left() const {
        double seconds = 0;
        for (const StudyProgress& part : parts_) {
            seconds += part.search_seconds;
            for (const PendingCases& cases : part.groups) {
                for (const auto& [size, pending] : cases.pending) {
                    for (const Candidate& candidate : pending) {
                        seconds += expected_seconds(candidate, plan_, survey_.machine, history_);
                    }
                }
            }
        }
        return seconds;
    }

    const Plan& plan_;
    const protocol::Survey& survey_;
    runners::RunnerPool& runners_;
    const protocol::Listener& listener_;
    std::stop_token stop_;
    /// For a case that is not expected to decide anything.
    const Budget brief_budget_{plan_.budget.seconds / 4, plan_.budget.tolerance};
    std::vector<StudyProgress> parts_;
    /// Each case of the user's that ended its runner, and whether by not ending itself.
    std::vector<std::pair<Case, bool>> code_faults_;

    predict::History history_{survey_.machine, survey_.ceilings};
    CasePredictor predictor_{history_, runners_};
    TimeLeft time_left_{[this] { return seconds_left(); }};
};

} // namespace

void sweep(const Plan& plan, const protocol::Survey& survey, runners::RunnerPool& runners,
           const protocol::Listener& listener, const std::stop_token& stop) {
    Sweep(plan, survey, runners, listener, stop).run();
}

} // namespace breakeven::schedule
