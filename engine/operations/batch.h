#pragma once

#include "engine/operations/operand.h"

namespace breakeven::operations {

/// Moves buffers from one member of a batch to a later one.
class MemberStep {
public:
    explicit MemberStep(const Problem& problem) {
        const std::vector<Operand> operands = operands_of(problem);
        for (std::size_t operand = 0; operand < std::min(operands.size(), bytes_.size()); ++operand) {
            bytes_.at(operand) = operand_bytes(problem, operands[operand]) / problem.batch;
        }
    }

    void advance(Buffers& buffers, Index members) const {
        // Spelled out, since this is the inner loop of a batch of tiny matrices.
        buffers.address[0] += members * bytes_[0];
        buffers.address[1] += members * bytes_[1];
        buffers.address[2] += members * bytes_[2];
        buffers.address[3] += members * bytes_[3];
    }

private:
    /// No operation that has batches has more operands.
    std::array<Index, 4> bytes_{};
};

inline bool is_single(const Problem& problem) {
    return problem.batch == 1;
}

inline bool is_batch(const Problem& problem) {
    return problem.batch > 1;
}

} // namespace breakeven::operations
