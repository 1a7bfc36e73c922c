#include "engine/schedule/cost.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/catalogue/installed_blas.h"
#include "engine/model/units.h"
#include "engine/predict/time_model.h"
#include "engine/schedule/dropping.h"
#include "engine/schedule/size_search.h"
#include "engine/schedule/skipping.h"

namespace breakeven::schedule {
namespace {

/// What the runners are likely to offer, since asking them would be slow: what was named, the further libraries, and of
/// the rest as many as usually apply to one problem.
protocol::Offers usual_offers(const Study& study, const Rivals& rivals, const protocol::Survey& survey, Device device) {
    protocol::Offers offers;
    const auto ids = survey.implementations_on(device).find(study.operation->id);
    int unnamed = device == Device::cpu ? 2 : 1;
    for (const std::string& id :
         ids == survey.implementations_on(device).end() ? std::vector<std::string>{} : ids->second) {
        const Shared<Implementation> implementation = survey.catalogue.implementation(id);
        if (std::ranges::count(study.implementations, id) > 0 || rivals.asks_for(*implementation) ||
            catalogue::is_installed_blas(id) ||
            (implementation->teaching ? !implementation->looped || study.batch != Extent{} : unnamed-- > 0)) {
            offers.push_back({implementation, !implementation->teaching});
        }
    }
    return offers;
}

/// The sizes that are measured, or may have to be, whatever time the search has.
std::vector<Index> costed_sizes(const Study& study, const Plan& plan, const Machine& machine) {
    std::vector<Index> sizes = study.planned_sizes();
    if (!chooses_its_sizes(study, plan, machine)) {
        return sizes;
    }
    return {plan.coverage == Coverage::quick ? sizes.front() : sizes.back()};
}

/// Adds up candidates, and remembers what is worth a warning.
class CostSum {
public:
    CostSum(const Plan& plan, const Machine& machine, const Ceilings& ceilings)
        : plan_(plan), machine_(machine), history_(machine, ceilings) {}

    /// `weight` is how many sizes it stands for.
    void add(const Candidate& candidate, std::size_t weight) {
        const Case& to_measure = candidate.to_measure;
        const double seconds = expected_seconds(candidate, plan_.budget, plan_, machine_, history_);
        cost_.cases += weight;
        cost_.seconds += seconds * static_cast<double>(weight);
        if (seconds == 0) {
            const bool skipped = candidate.refusal.empty() && candidate.droppable == Droppable::never;
            (too_large(to_measure, machine_) ? too_large_ : too_slow_) += skipped ? weight : 0;
            return;
        }
        const double bytes = work_of(to_measure.problem()).memory_bytes();
        cost_.host_bytes = std::max(cost_.host_bytes, bytes);
        cost_.gpu_bytes = std::max(cost_.gpu_bytes, to_measure.device == Device::gpu ? bytes : 0);
        if (seconds > slowest_seconds_ && seconds > 2 * plan_.budget.seconds) {
            slowest_seconds_ = seconds;
            slowest_ = describe(to_measure);
        }
    }

    Cost total(double search_seconds) {
        cost_.seconds += search_seconds;
        if (too_large_ > 0) {
            cost_.warnings.emplace_back("Some cases do not fit in memory, and will be skipped.");
        }
        if (too_slow_ > 0) {
            cost_.warnings.emplace_back("Some cases are predicted to be too slow, and will be skipped.");
        }
        if (!slowest_.empty()) {
            cost_.warnings.push_back(
                fmt::format("The slowest case, {}, may take {}.", slowest_, format_seconds(slowest_seconds_)));
        }
        return cost_;
    }

private:
    const Plan& plan_;
    const Machine& machine_;
    predict::History history_;
    Cost cost_;
    std::size_t too_large_ = 0;
    std::size_t too_slow_ = 0;
    double slowest_seconds_ = slow_case_seconds;
    std::string slowest_;
};

} // namespace

double expected_seconds(const Candidate& candidate, const Budget& budget, const Plan& plan, const Machine& machine,
                        const predict::History& history) {
    const Case& to_measure = candidate.to_measure;
    if (!candidate.refusal.empty() || too_large(to_measure, machine) ||
        is_dropped(candidate, history, RivalTimes::predicted)) {
        return 0;
    }
    const double call_seconds = history.predict(to_measure);
    const bool dropped_by_then =
        candidate.has_few_threads(machine) && call_seconds > 0.03 && history.times_of(to_measure).empty();
    if (dropped_by_then || too_slow(to_measure, call_seconds, plan.case_limit_seconds, machine, history.model())) {
        return 0;
    }
    return predict::usual_case_seconds(to_measure, call_seconds, budget);
}

bool is_searched(const Study& study, const Machine& machine) {
    return std::holds_alternative<SizeRange>(study.sizes) && study.devices.size() == 2 && machine.gpu;
}

bool chooses_its_sizes(const Study& study, const Plan& plan, const Machine& machine) {
    return plan.coverage == Coverage::quick ? std::holds_alternative<SizeRange>(study.sizes)
                                            : plan.coverage == Coverage::adaptive && is_searched(study, machine);
}

double usual_search_seconds(const Study& study, const Plan& plan, const Machine& machine) {
    if (chooses_its_sizes(study, plan, machine)) {
        return deadlines_of(plan).for_least_worth;
    }
    return is_searched(study, machine) ? deadlines_of(plan).for_most_worth / 2 : 0;
}

Cost estimate_cost(const Plan& plan, const protocol::Survey& survey) {
    CostSum sum(plan, survey.machine, survey.ceilings);
    double search_seconds = 0;
    for (const Study& study : plan.studies) {
        const Candidates candidates(study, plan, survey, [&](Device device, const Series&, Index) {
            return usual_offers(study, plan.rivals, survey, device);
        });
        const std::vector<Index> sizes = costed_sizes(study, plan, survey.machine);
        const std::size_t stride = 1 + sizes.size() / 100; // A long list is sampled, to stay quick.
        for (const SeriesGroup& group : series_groups_of(study)) {
            for (std::size_t left = sizes.size(); left > 0; left -= std::min(stride, left)) {
                for (const Candidate& candidate : candidates.at(group, sizes[left - 1])) {
                    sum.add(candidate, std::min(stride, left));
                }
            }
            search_seconds += usual_search_seconds(study, plan, survey.machine);
        }
    }
    return sum.total(search_seconds);
}

} // namespace breakeven::schedule
