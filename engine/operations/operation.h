#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/model/shape.h"
#include "engine/operations/operand.h"

namespace breakeven {

/// Calls `body` on ranges that cover `count` indices, perhaps on several threads, with no fewer than `grain`
/// indices for each thread. It is passed in so that only runners link OpenMP.
using ParallelFor = void (*)(Index count, Index grain, const std::function<void(IndexRange)>& body);

/// A problem's inputs in host memory. The addresses of pure outputs are not to be used.
struct Inputs {
    Problem problem;
    Buffers buffers;
    ParallelFor parallel_for = nullptr;
};

struct Accuracy {
    /// Relative to the size of the exact result; NaN if some output is not a number.
    double error = 0;
    /// The error over the most that rounding explains.
    double excess = 0;

    [[nodiscard]] bool right() const { return excess <= 1; }
};

/// Judges one call's outputs against references that it holds. The inputs must outlive it.
using Checker = std::function<Accuracy(const Buffers& outputs)>;

/// One row of the table of operations.
struct Operation {
    std::string_view id;
    std::string_view title;
    std::string_view formula;
    /// What each dimension of a shape is.
    std::vector<std::string_view> dimensions;
    Shape default_shape;
    SizeRange default_sizes;
    /// The first is the default.
    std::vector<Transpose> transposes{Transpose::none};
    std::vector<Precision> precisions{Precision::f32, Precision::f64};
    bool batched = false;

    std::vector<Operand> (*operands)(Transpose) = nullptr;
    /// Cut along one of these, it falls into smaller problems of the same kind. An output that lacks the axis is the
    /// sum of theirs.
    std::vector<Axis> sliced_along;
    /// Of one member of a batch.
    double (*flop_count)(double rows, double cols, double inner) = nullptr;
    /// Gives the inputs, which already hold seeded noise, the structure that they need. May be null.
    void (*condition)(const Inputs&) = nullptr;
    Checker (*make_checker)(const Inputs&) = nullptr;
};

std::span<const Operation> operations();
/// Null for an unknown id.
const Operation* find_operation(std::string_view id);
/// Throws std::invalid_argument for an unknown operation.
const Operation& operation_of(const Problem& problem);

/// A problem's counts, for its whole batch. They are real numbers, so that an absurd size cannot overflow them.
struct Work {
    double flop_count = 0;
    double input_bytes = 0;  ///< What H2D copies.
    double output_bytes = 0; ///< What D2H copies.
    double operand_bytes = 0;
    /// The spare copy of each operand that is put back before a sample.
    double restored_bytes = 0;

    /// Each input and each output once, and so an in-out operand twice.
    [[nodiscard]] double moved_bytes() const { return input_bytes + output_bytes; }
    /// What a runner holds to measure it, without the libraries' workspace.
    [[nodiscard]] double memory_bytes() const { return operand_bytes + restored_bytes; }
};

Work work_of(const Problem& problem);

/// Writes the problem's seeded inputs, which are the same on every machine and thread count.
void make_inputs(const Inputs& inputs);

} // namespace breakeven
