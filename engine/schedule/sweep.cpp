#include "engine/schedule/sweep.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/analysis/verdict/thresholds.h"
#include "engine/operations/operation.h"
#include "engine/platform/clock.h"
#include "engine/schedule/case_measurer.h"
#include "engine/schedule/cost.h"
#include "engine/schedule/dropping.h"
#include "engine/schedule/size_search.h"

namespace breakeven::schedule {
namespace {

/// Whether a size that is chosen for `first_mode` and the modes after it has this case.
bool comes_with(const Candidate& candidate, Transfer first_mode) {
    return !candidate.may_be_trimmed || candidate.to_measure.transfer.value_or(first_mode) >= first_mode;
}

/// The sweep of the series of one study that share their CPU times.
struct GroupProgress {
    const Study* study = nullptr;
    Candidates candidates;
    SeriesGroup group;
    /// This group's results alone, for the search.
    recording::Recording recording;
    /// What the search is expected to add.
    double search_seconds = 0;
    double spent_seconds = 0;
    /// For each size that has been chosen, the cases that are still to be decided on.
    std::map<Index, std::vector<Candidate>> chosen;
    /// For each of those sizes, the cases of the modes that have not been chosen there.
    std::map<Index, std::vector<Candidate>> left_out;
    /// Every case of the sizes that have been considered, since the runners must be asked for them.
    std::map<Index, std::vector<Candidate>> offered;

    const std::vector<Candidate>& offered_at(Index size) {
        const auto found = offered.find(size);
        return found != offered.end() ? found->second : offered[size] = candidates.at(group, size);
    }

    /// The cases that have not been chosen at a size, without the trimmed ones in modes before `first_mode`.
    std::vector<Candidate> unchosen_at(Index size, Transfer first_mode) {
        std::vector<Candidate> cases = left_out.contains(size) ? left_out.at(size) : offered_at(size);
        std::erase_if(cases, [&](const Candidate& candidate) { return !comes_with(candidate, first_mode); });
        return cases;
    }

    void choose(Index size, Transfer first_mode = Transfer::pageable) {
        std::ranges::copy(unchosen_at(size, first_mode), std::back_inserter(chosen[size]));
        std::erase_if(left_out.try_emplace(size, offered_at(size)).first->second,
                      [&](const Candidate& candidate) { return comes_with(candidate, first_mode); });
    }
};

class Sweep {
public:
    Sweep(const Plan& plan, const protocol::Survey& survey, runners::RunnerPool& runners,
          const protocol::Listener& listener, std::stop_token stop)
        : plan_(plan), survey_(survey), runners_(runners), listener_(listener), stop_(std::move(stop)) {}

    void run() {
        for (const Study& study : plan_.studies) {
            for (GroupProgress& part : studies_.emplace_back(parts_of(study))) {
                const std::vector<Index> sizes = study.planned_sizes();
                for (const Index size : chooses_its_sizes(study) ? std::vector{sizes.front()} : sizes) {
                    part.choose(size);
                }
            }
        }
        for (std::vector<GroupProgress>& parts : studies_) {
            measure_study(parts);
        }
    }

private:
    [[nodiscard]] bool is_quick() const { return plan_.coverage == Coverage::quick; }
    [[nodiscard]] const predict::History& history() const { return measurer_.history(); }
    [[nodiscard]] bool chooses_its_sizes(const Study& study) const {
        return schedule::chooses_its_sizes(study, plan_, survey_.machine);
    }

    std::vector<GroupProgress> parts_of(const Study& study) {
        const auto ask = [this](Device device, const Series& series, Index size) {
            return runners_.offers(device, series, size);
        };
        std::vector<GroupProgress> parts;
        for (const SeriesGroup& group : series_groups_of(study)) {
            parts.push_back({.study = &study,
                             .candidates = Candidates(study, plan_, survey_, ask),
                             .group = group,
                             .recording = {.plan = {.studies = {study}, .cold = plan_.cold, .budget = plan_.budget},
                                           .machine = survey_.machine,
                                           .ceilings = survey_.ceilings},
                             .search_seconds = usual_search_seconds(study, plan_, survey_.machine)});
        }
        return parts;
    }

    void measure_study(std::vector<GroupProgress>& parts) {
        const Study& study = *parts.front().study;
        // Every series gets a coarse curve first, and then they fill in.
        if (chooses_its_sizes(study)) {
            std::ranges::for_each(parts, [this](GroupProgress& part) { climb(part); });
        } else {
            for (const auto& [stride, pass] : {std::pair{4, Pass::coarse}, {2, Pass::coarse}, {1, Pass::last}}) {
                for (GroupProgress& part : parts) {
                    walk(part, stride, pass);
                }
            }
        }
        for (GroupProgress& part : parts) {
            if (chooses_its_sizes(study) || is_searched(study, survey_.machine)) {
                search(part);
            }
        }
        measure_alternative(parts);
    }

    /// Visits every `stride`-th of the chosen sizes, and the largest.
    void walk(GroupProgress& part, std::size_t stride, Pass pass) {
        for (std::size_t step = 0; const auto& [size, pending] : part.chosen) {
            if (step % stride == 0 || step + 1 == part.chosen.size()) {
                visit(part, size, pass);
            }
            ++step;
        }
    }

    /// From the first size up in long steps, as far as it takes to have an answer, or as a quick run has time for.
    void climb(GroupProgress& part) {
        const Index first = part.chosen.begin()->first;
        const auto seconds_at = [&](Index size) {
            return seconds_to_measure(part.offered_at(size), part.offered_at(size));
        };
        const auto suits_a_quick_run = [&](Index size) {
            // A verdict needs a few sizes in any case, and far ones say most if they cost no more.
            const bool is_needed = std::ssize(part.chosen) < analysis::thresholds.fewest_sizes &&
                                   seconds_at(size) <= 2 * seconds_at(first);
            return is_needed || part.spent_seconds + seconds_at(size) <= deadlines_of(plan_).for_most_worth;
        };
        visit(part, first, Pass::searching);
        // With one device there is no answer to climb to, and a card that is modelled later needs every doubling.
        while (is_searched(*part.study, survey_.machine)) {
            const std::optional<Index> size = size_search(part).step_to_an_answer(seconds_at);
            if (!size || (is_quick() && !suits_a_quick_run(*size))) {
                return;
            }
            part.choose(*size);
            visit(part, *size, Pass::searching);
        }
    }

    void search(GroupProgress& part) {
        StageEnds ends{part.spent_seconds, part.spent_seconds};
        const bool may_pass_range = plan_.coverage == Coverage::adaptive;
        const auto seconds_for = [&](const analysis::WantedSize& wanted) {
            return seconds_to_measure(part.unchosen_at(wanted.size, wanted.transfer), part.offered_at(wanted.size));
        };
        while (const auto wanted =
                   size_search(part).next(seconds_for, part.spent_seconds, deadlines_of(plan_, ends), may_pass_range)) {
            part.choose(wanted->size, wanted->transfer);
            visit(part, wanted->size, Pass::searching, /*narrows=*/true);
            ends.full_worth = wanted->worth >= 1 ? part.spent_seconds : ends.full_worth;
        }
        // With fewer sizes in a mode, it has no verdict.
        const auto is_whole = [](const auto& entry) { return entry.second.empty(); };
        for (const Index size : part.study->planned_sizes()) {
            if (std::ranges::count_if(part.left_out, is_whole) < analysis::thresholds.fewest_sizes) {
                part.choose(size);
            }
        }
        walk(part, 1, Pass::last);
        part.search_seconds = 0;
    }

    static SizeSearch size_search(const GroupProgress& part) {
        std::vector<analysis::Curves> curves = analysis::curves_of(part.recording);
        std::erase_if(curves, [&](const analysis::Curves& one) {
            return std::ranges::count(part.group.gpu_series, one.series) == 0;
        });
        return {std::move(curves), std::get<SizeRange>(part.study->sizes), part.chosen.rbegin()->first};
    }

    /// Measures the cheaper operation at the largest size that has a time, so that the verdict can say what it costs.
    /// It has no times of its own to go by, so on the CPU it tries what the study did not drop there.
    void measure_alternative(const std::vector<GroupProgress>& parts) {
        const Study& study = *parts.front().study;
        std::optional<Study> alternative = operations::alternative_to(study);
        if (!alternative || is_quick() || !study.implementations.empty() || !plan_.code.files.empty() ||
            std::ranges::count(plan_.studies, alternative->operation, &Study::operation) > 0) {
            return;
        }
        for (GroupProgress& other : parts_of(*alternative)) {
            const auto same_type = std::ranges::find(parts, other.group.cpu_series.precision,
                                                     [](const auto& part) { return part.group.cpu_series.precision; });
            Index largest = 0;
            for (const Result& result : same_type->recording.results) {
                largest = std::max(largest, result.ok() ? result.measured.size : 0);
            }
            if (largest > 0) {
                other.choose(largest);
                std::erase_if(other.chosen[largest], [&](const Candidate& candidate) {
                    Case of_study = candidate.to_measure;
                    of_study.series = same_type->group.cpu_series;
                    const predict::History::Times& times = history().times_of(of_study);
                    return of_study.device == Device::cpu && !times.empty() && !times.contains(largest);
                });
                visit(other, largest, Pass::last);
            }
        }
    }

    /// `narrows` is for a size that the search has added.
    void visit(GroupProgress& part, Index size, Pass pass, bool narrows = false) {
        std::vector<Candidate>& pending = part.chosen[size];
        put_likely_winners_first(pending, history());
        for (auto next = pending.begin(); next != pending.end();) {
            if (stop_.stop_requested()) {
                throw runners::Stopped();
            }
            const double start = platform::now_seconds();
            const bool dropped = is_dropped(*next, history());
            std::optional<Result> result =
                dropped ? std::nullopt
                        : measurer_.result_of(*next, pass, budget_for(*next, part.offered_at(size), narrows));
            // A dropped case is judged again in each pass, since nearer sizes predict it better.
            next = result || pass == Pass::last ? pending.erase(next) : next + 1;
            if (result) {
                // No case takes less than its calls, whatever the clock says.
                part.spent_seconds += std::max(
                    platform::now_seconds() - start,
                    predict::least_case_seconds(result->measured, result->total_seconds.median, {.seconds = 0}));
                record(part, std::move(*result));
            }
        }
    }

    /// The candidates that may decide who wins get the most. The others only fill their curves.
    [[nodiscard]] Budget budget_for(const Candidate& candidate, const std::vector<Candidate>& all, bool narrows) const {
        const CasePredictor& predictor = measurer_.predictor();
        const Case& to_measure = candidate.to_measure;
        Budget budget = plan_.budget;
        budget.estimates_plan =
            candidate.may_be_trimmed && (is_quick() || !predictor.deserves_measured_plan(to_measure));
        const bool whole = plan_.coverage == Coverage::whole;
        // Fewer threads are mostly measured only to be sure of them.
        const bool may_be_far = !whole || narrows || candidate.has_few_threads(survey_.machine);
        if (is_quick() || (may_be_far && !predictor.is_close(to_measure, all))) {
            budget.seconds /= 4;
        } else if (!whole) {
            budget.seconds /= 2;
        } else if (narrows) {
            budget.tolerance /= 2;
        }
        return budget;
    }

    /// Of `some` of the cases at a size.
    [[nodiscard]] double seconds_to_measure(const std::vector<Candidate>& some,
                                            const std::vector<Candidate>& all) const {
        double seconds = 0;
        for (const Candidate& candidate : some) {
            seconds += expected_seconds(candidate, budget_for(candidate, all, /*narrows=*/false), plan_,
                                        survey_.machine, history());
        }
        return seconds;
    }

    void record(GroupProgress& part, Result result) {
        result.work = result.ok() ? result.work
                                  : work_of(result.measured.problem()); // A case that no runner measured has none yet.
        part.recording.results.push_back(result);
        listener_(std::move(result));
    }

    [[nodiscard]] double seconds_left() const {
        double seconds = 0;
        for (const GroupProgress& part : studies_ | std::views::join) {
            // Where the search chooses every size, what has been measured is part of it.
            const double spent_seconds = chooses_its_sizes(*part.study) ? part.spent_seconds : 0;
            seconds += std::max(part.search_seconds - spent_seconds, part.search_seconds / 10);
            for (const auto& [size, pending] : part.chosen) {
                for (const Candidate& candidate : pending) {
                    seconds += expected_seconds(candidate, plan_.budget, plan_, survey_.machine, history());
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

    std::vector<std::vector<GroupProgress>> studies_;
    TimeLeft time_left_{[this] { return seconds_left(); }};
    CaseMeasurer measurer_{plan_, survey_, runners_, listener_, time_left_};
};

} // namespace

void sweep(const Plan& plan, const protocol::Survey& survey, runners::RunnerPool& runners,
           const protocol::Listener& listener, const std::stop_token& stop) {
    Sweep(plan, survey, runners, listener, stop).run();
}

} // namespace breakeven::schedule
