#include "engine/operations/operand.h"

#include <algorithm>
#include <stdexcept>

#include "engine/catalogue/scalar_types.h"
#include "engine/operations/operation.h"

namespace breakeven::operations {

Index extent_of(const Problem& problem, Axis axis) {
    switch (axis) {
        case Axis::rows:
            return problem.rows;
        case Axis::cols:
            return problem.cols;
        case Axis::inner:
            return problem.inner;
        case Axis::shorter:
            return std::min(problem.rows, problem.cols);
        case Axis::partners:
            return problem.partners ? problem.partners->count : problem.rows;
        case Axis::batch:
            return problem.batch;
        case Axis::offsets:
            return problem.rows + 1;
        case Axis::one:
            break;
    }
    return 1;
}

Operand as_stored(const Problem& problem, Operand operand) {
    if (problem.row_major && operand.cols != Axis::one) {
        std::swap(operand.rows, operand.cols);
    }
    return operand;
}

Index element_bytes(const Problem& problem, const Operand& operand) {
    return operand.element == Element::int32 ? Index{sizeof(std::int32_t)} : problem.precision->bytes;
}

std::size_t stored_place_of(const Precision& precision) {
    const auto* found = std::ranges::find(catalogue::stored_types, stored_type(precision));
    if (found == catalogue::stored_types.end()) {
        throw std::invalid_argument("there are no routines for " + precision->id);
    }
    return found - catalogue::stored_types.begin();
}

StoredType zero_of(const Precision& precision) {
    return ForEachType<StoredType>{0.0F, 0.0, 0.0F, 0.0, Half(), Bfloat16()}[precision];
}

Index member_elements(const Problem& problem, const Operand& operand) {
    return extent_of(problem, operand.rows) * extent_of(problem, operand.cols) * operand.count;
}

Index operand_bytes(const Problem& problem, const Operand& operand) {
    return problem.batch * member_elements(problem, operand) * element_bytes(problem, operand);
}

std::vector<Operand> operands_of(const Problem& problem) {
    const Definition& definition = definition_of(problem);
    return definition.own_operands ? definition.own_operands(problem) : definition.operands(problem.transpose);
}

} // namespace breakeven::operations
