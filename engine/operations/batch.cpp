#include "engine/operations/batch.h"

namespace breakeven::operations {

MemberStep::MemberStep(const Problem& problem) {
    const std::vector<Operand> operands = operands_of(problem);
    for (std::size_t operand = 0; operand < operands.size(); ++operand) {
        bytes_.at(operand) = operand_bytes(problem, operands[operand]) / problem.batch;
    }
}

} // namespace breakeven::operations
