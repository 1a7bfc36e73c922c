#include "tests/soak/random_plan.h"

#include <algorithm>

#include "engine/input/typed_plan.h"
#include "engine/operations/operation.h"
#include "tests/support/builtin.h"

namespace breakeven::soak {
namespace {

Study usual_study(const Operation& operation) {
    Study study = input::parse_plan({.operation = std::string(operation.id), .transfer = "all"}).studies.front();
    if (Extent& rows = study.shape.front(); !rows.swept) {
        rows.factor = 100'000;
    }
    return study;
}

/// The teaching implementations and the decompositions would otherwise take the whole soak.
Index largest_size(const Study& study) {
    const auto is_small = [&](Index size) {
        const Work work = work_of(study.series().front().at(size));
        return work.operand_bytes <= 25e6 && work.flop_count <= 5e7;
    };
    Index size = 1;
    while (is_small(2 * size)) {
        size *= 2;
    }
    return size;
}

template <class Value>
std::vector<Value> some_of(const std::vector<Value>& values, std::mt19937& random) {
    std::vector<Value> chosen;
    std::ranges::sample(values, std::back_inserter(chosen), random() % 2 == 0 ? 1 : 2, random);
    return chosen;
}

} // namespace

Plan random_plan(std::mt19937& random) {
    const auto one_in = [&](unsigned chances) { return random() % chances == 0; };
    const auto up_to = [&](Index most) { return std::uniform_int_distribution<Index>(1, most)(random); };
    const Operation& operation = *builtin_operations()[random() % builtin_operations().size()];
    Study study = usual_study(operation);
    study.precisions = some_of(operation.precisions, random);
    study.transposes = some_of(operation.transposes, random);
    study.transfers = some_of(study.transfers, random);
    if (operation.batched && one_in(3)) {
        study.batch = {up_to(200)};
    }
    if (one_in(3)) {
        study.implementations = {"all"};
    }
    const Index last = up_to(largest_size(study));
    study.sizes = one_in(2) ? Sizes(SizeRange{up_to(last), last}) : std::vector{last};
    return {.studies = {study}, .cold = one_in(10), .budget = {.seconds = 0.001}};
}

} // namespace breakeven::soak
