#pragma once

#include "engine/operations/operand.h"

namespace breakeven::operations {

/// Moves buffers from one member of a batch to a later one.
class MemberStep {
public:
    explicit MemberStep(const Problem& problem) {
        const std::vector<Operand> operands = operands_of(problem);
        for (std::size_t operand = 0; operand < operands.size(); ++operand) {
            bytes_.at(operand) = operand_bytes(problem, operands[operand]) / problem.batch;
        }
    }

    void advance(Buffers& buffers, Index members) const {
        // Spelled out, since this is the inner loop of a batch of tiny matrices.
        auto& [a, b, c, d] = buffers.address;
        a += members * bytes_[0];
        b += members * bytes_[1];
        c += members * bytes_[2];
        d += members * bytes_[3];
    }

private:
    std::array<Index, Buffers::capacity> bytes_{};
};

inline bool is_single(const Problem& problem) {
    return problem.batch == 1;
}

inline bool is_batch(const Problem& problem) {
    return problem.batch > 1;
}

} // namespace breakeven::operations
