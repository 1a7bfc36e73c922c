#include "engine/operations/operation.h"

#include <algorithm>
#include <stdexcept>

#include "engine/operations/families.h"
#include "engine/operations/noise.h"

namespace breakeven {

std::span<const Operation> operations() {
    static const std::vector<Operation> table = [] {
        std::vector<Operation> rows;
        for (const auto& family : {vector_operations(), product_operations(), triangular_operations(),
                                   orthogonal_operations(), distance_operations()}) {
            rows.insert(rows.end(), family.begin(), family.end());
        }
        return rows;
    }();
    return table;
}

const Operation* find_operation(std::string_view id) {
    const auto found = std::ranges::find(operations(), id, &Operation::id);
    return found == operations().end() ? nullptr : &*found;
}

const Operation& operation_of(const Problem& problem) {
    const Operation* operation = find_operation(problem.operation);
    if (operation == nullptr) {
        throw std::invalid_argument("there is no operation named " + problem.operation);
    }
    return *operation;
}

Work work_of(const Problem& problem) {
    const auto along = [&](Axis axis) { return static_cast<double>(extent_of(problem, axis)); };
    const Operation& operation = operation_of(problem);
    Work work{.flop_count =
                  along(Axis::batch) * operation.flop_count(along(Axis::rows), along(Axis::cols), along(Axis::inner))};
    for (const Operand& operand : operation.operands(problem.transpose)) {
        const double bytes = along(Axis::batch) * along(operand.rows) * along(operand.cols) *
                             static_cast<double>(element_bytes(problem, operand));
        work.operand_bytes += bytes;
        work.input_bytes += is_input(operand.role) ? bytes : 0;
        work.output_bytes += is_output(operand.role) ? bytes : 0;
        work.restored_bytes += is_restored(operand.role) ? bytes : 0;
    }
    return work;
}

void make_inputs(const Inputs& inputs) {
    const Problem& problem = inputs.problem;
    const std::vector<Operand> operands = operands_of(problem);
    for (std::size_t operand = 0; operand < operands.size(); ++operand) {
        if (!is_input(operands[operand].role)) {
            continue;
        }
        with_real_type(problem.precision, [&]<class T>(T) {
            T* values = inputs.buffers.as<T>(operand);
            const Index count = problem.batch * member_elements(problem, operands[operand]);
            inputs.parallel_for(count, 1 << 15, [&](IndexRange range) {
                for (Index index = range.first; index < range.end(); ++index) {
                    values[index] = static_cast<T>(noise(operand, index));
                }
            });
        });
    }
    if (const auto condition = operation_of(problem).condition) {
        condition(inputs);
    }
}

} // namespace breakeven
