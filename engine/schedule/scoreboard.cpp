#include "engine/schedule/scoreboard.h"

#include "engine/input/typed_plan.h"
#include "engine/operations/operation.h"
#include "engine/predict/case_time.h"

namespace breakeven {
namespace {

/// Past these, one size takes seconds: the copies of pageable memory, or plain Eigen.
bool is_costly(const Study& study, Index size) {
    const Problem problem = study.series().front().at(size);
    const Work work = work_of(problem);
    return work.moved_bytes() > 80e6 || work.flop_count > (is_factorisation(problem) ? 1.3e9 : 3e9);
}

} // namespace

Plan scoreboard_plan(Precision precision) {
    Plan plan;
    plan.budget.seconds /= 2;
    for (const Operation& operation : operations()) {
        Study study = parse_plan({.operation = std::string(operation.id)}).studies.front();
        study.precisions = {cpu_precision(precision)};
        auto& range = std::get<SizeRange>(study.sizes);
        if (Extent& rows = study.shape.front(); !rows.swept && is_costly(study, range.first)) {
            rows.factor /= 16;
        }
        for (const Index size : study.planned_sizes()) {
            if (!is_costly(study, size)) {
                range.last = size;
            }
        }
        plan.studies.push_back(std::move(study));
    }
    return plan;
}

} // namespace breakeven
