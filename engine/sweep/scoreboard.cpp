#include "engine/sweep/scoreboard.h"

#include "engine/operations/operation.h"
#include "engine/recording/typed_plan.h"

namespace breakeven {
namespace {

/// Past these, one size takes seconds: the copies of pageable memory, or plain Eigen.
bool is_costly(const Study& study, Index size) {
    const Work work = work_of(study.series().front().at(size));
    return work.moved_bytes() > 140e6 || work.flop_count > 6e9;
}

} // namespace

Plan scoreboard_plan(Precision precision) {
    Plan plan;
    for (const Operation& operation : operations()) {
        Study study = parse_plan({.operation = std::string(operation.id)}).studies.front();
        study.precisions = {cpu_precision(precision)};
        auto& range = std::get<SizeRange>(study.sizes);
        if (Extent& rows = study.shape.front(); !rows.swept && is_costly(study, range.first)) {
            rows.factor /= 16;
        }
        while (range.last > range.first && is_costly(study, range.last)) {
            range.last /= 2;
        }
        plan.studies.push_back(std::move(study));
    }
    return plan;
}

} // namespace breakeven
