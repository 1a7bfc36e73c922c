#include "engine/comparison/lost_times.h"

#include <algorithm>
#include <map>
#include <set>
#include "engine/operations/operation.h"

namespace breakeven::comparison {
namespace {

/// Tells whether the newer run's schedule may have left a case out on purpose.
class Omissions {
public:
    Omissions(const recording::Recording& old_run, const recording::Recording& new_run)
        : run_(new_run), same_coverage_(old_run.plan.coverage == new_run.plan.coverage) {
        for (const Study& study : new_run.plan.studies) {
            for (const Series& series : study.series()) {
                studies_.emplace(series, &study);
                studies_.emplace(series.on_cpu(), &study);
            }
            if (const std::optional<Study> alternative = operations::alternative_to(study)) {
                std::ranges::copy(alternative->series(), std::inserter(alternatives_, alternatives_.end()));
            }
        }
        for (const Result& result : new_run.results) {
            if (const Case& measured = result.measured; result.ok() && result.is_measured()) {
                curves_.insert(curve_of(measured));
                if (measured.device == Device::cpu) {
                    cpu_sizes_.emplace(measured.series, measured.size);
                }
            }
        }
    }

    [[nodiscard]] bool may_be_on_purpose(const Case& absent) const {
        // A cheaper alternative is measured only for a remark, at whichever size the run ends.
        if (alternatives_.contains(absent.series) && !studies_.contains(absent.series)) {
            return true;
        }
        // Where our GPU routine is no faster than another, its resident time stands for those with copies.
        if (Case resident = absent; run_.plan.coverage != Coverage::whole && absent.device == Device::gpu &&
                                    absent.implementation->author == Author::ours) {
            resident.transfer = Transfer::resident;
            if (absent != resident && curves_.contains(curve_of(resident)) && has_mode(*absent.transfer)) {
                return true;
            }
        }
        // Otherwise no schedule leaves out every size of an implementation or a mode.
        return curves_.contains(curve_of(absent)) && (is_optional_size(absent) || may_be_behind(absent));
    }

private:
    /// The case without its size, and without a thread count that the run was free to choose.
    [[nodiscard]] Case curve_of(Case measured) const {
        measured.size = 0;
        if (is_in_thread_search(measured)) {
            measured.threads.reset();
        }
        return measured;
    }

    [[nodiscard]] bool is_in_thread_search(const Case& measured) const {
        return measured.device == Device::cpu && measured.threads <= run_.machine.cpu.threads &&
               std::ranges::all_of(run_.plan.studies, [](const Study& study) { return study.threads.empty(); });
    }

    /// The sizes inside a range depend on where the curves cross, and the last of a quick or adaptive run on the clock.
    [[nodiscard]] bool is_optional_size(const Case& absent) const {
        const auto found = studies_.find(absent.series);
        const auto* range = found == studies_.end() ? nullptr : std::get_if<SizeRange>(&found->second->sizes);
        if (range == nullptr || absent.size <= range->first) {
            return false;
        }
        if (run_.plan.coverage == Coverage::whole) {
            return absent.size < range->last && std::ranges::count(found->second->planned_sizes(), absent.size) == 0;
        }
        return absent.size < range->last ||
               (same_coverage_ && (absent.size == range->last || run_.plan.coverage == Coverage::adaptive));
    }

    [[nodiscard]] bool has_mode(Transfer transfer) const {
        return std::ranges::count(curves_, transfer, &Case::transfer) > 0;
    }

    /// The search drops a thread count or an implementation at sizes where another is far ahead.
    [[nodiscard]] bool may_be_behind(const Case& absent) const {
        return is_in_thread_search(absent) && cpu_sizes_.contains({absent.series, absent.size});
    }

    const recording::Recording& run_;
    bool same_coverage_;
    std::map<Series, const Study*> studies_;
    std::set<Series> alternatives_;
    std::set<Case> curves_;
    std::set<std::pair<Series, Index>> cpu_sizes_;
};

} // namespace

std::vector<LostTime> lost_times_between(const recording::Recording& old_run, const recording::Recording& new_run) {
    std::map<Case, const Result*> now;
    for (const Result& result : new_run.results) {
        if (!result.is_modelled()) {
            now.emplace(result.measured, &result);
        }
    }
    const Omissions omissions(old_run, new_run);
    std::vector<LostTime> lost;
    for (const Result& before : old_run.results) {
        if (!before.ok() || before.is_modelled()) {
            continue;
        }
        const auto found = now.find(before.measured);
        if (found == now.end() && !omissions.may_be_on_purpose(before.measured)) {
            lost.push_back({&before});
        } else if (found != now.end() && found->second->status == Status::skipped) {
            lost.push_back({&before, found->second});
        }
    }
    return lost;
}

} // namespace breakeven::comparison
