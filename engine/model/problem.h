#pragma once

#include <optional>

#include "engine/model/descriptions.h"
#include "engine/model/sparse_matrix.h"

namespace breakeven::inline model {

/// `count` neighbouring indices.
struct IndexRange {
    Index first = 0;
    Index count = 0;

    [[nodiscard]] constexpr Index end() const { return first + count; }
    bool operator==(const IndexRange&) const = default;
};

/// The `part`-th of `parts` ranges that cover `count` indices as evenly as they can.
constexpr IndexRange share_of(Index count, Index part, Index parts) {
    const Index least = count / parts;
    const Index longer = count % parts;
    return part < longer ? IndexRange{part * (least + 1), least + 1} : IndexRange{part * least + longer, least};
}

/// How a real program's memory differs from that of a loop which copies everything and reuses its buffers.
struct Situation {
    /// The names of the inputs that are already on the GPU.
    std::vector<std::string> keep;
    /// The result goes into newly allocated host memory, inside the clock.
    bool fresh_output = false;

    [[nodiscard]] bool keeps(std::string_view input) const { return std::ranges::count(keep, input) > 0; }

    auto operator<=>(const Situation&) const = default;
};

/// What is computed, with every size known. A dimension that the operation lacks is 1, but a sparse
/// matrix has its columns in `cols`, and its entries in `inner`.
struct Problem {
    Shared<Operation> operation;
    Precision precision;
    Transpose transpose = Transpose::none;
    Index rows = 1;
    Index cols = 1;
    Index inner = 1;
    Index batch = 1;
    /// In a slice of a matrix of all pairs of rows: the columns to compute.
    std::optional<IndexRange> partners;
    Situation situation;
    SparseMatrix matrix;
    /// Matrices are stored row by row, as a user's code may ask.
    bool row_major = false;
    /// Far more entries are checked: a user's kernel may be wrong in one tile, as a library's is not.
    bool checked_closely = false;

    bool operator==(const Problem&) const = default;
};

/// A problem's counts, for its whole batch. They are real numbers, so that an absurd size cannot overflow them.
struct Work {
    double flop_count = 0; ///< 0 if it is not known.
    double input_bytes = 0;
    double output_bytes = 0; ///< What D2H copies.
    double operand_bytes = 0;
    /// The spare copy of each operand that is put back before a sample.
    double restored_bytes = 0;
    /// How many operands are copied each way, each with its own latency.
    int inputs = 0;
    int outputs = 0;
    /// The part of the inputs that is already on the GPU.
    std::optional<double> kept_bytes;
    bool fresh_output = false;

    /// What H2D copies.
    [[nodiscard]] double uploaded_bytes() const { return input_bytes - kept_bytes.value_or(0); }
    [[nodiscard]] double copied_bytes() const { return uploaded_bytes() + output_bytes; }

    /// Each input and each output once, and so an in-out operand twice.
    [[nodiscard]] double moved_bytes() const { return input_bytes + output_bytes; }
    /// What a runner holds to measure it, without the libraries' workspace.
    [[nodiscard]] double memory_bytes() const {
        return operand_bytes + restored_bytes + (fresh_output ? output_bytes : 0);
    }

    bool operator==(const Work&) const = default;
};

/// All zero if the operation cannot count.
inline Work work_of(const Problem& problem) {
    return problem.operation->work != nullptr ? problem.operation->work(problem) : Work{};
}

} // namespace breakeven::inline model
