#pragma once

#include <optional>
#include <vector>

#include "engine/operations/operation.h"

// Cutting a problem into smaller ones of the same operation, which any implementation can then compute unchanged.
namespace breakeven::operations {

/// How the slices share an operand.
enum class Sharing {
    divided, ///< Each has its own part.
    whole,   ///< An input that each needs in full.
    summed,  ///< An output that is the sum of theirs.
};

Sharing sharing_of(const Operand& operand, Axis axis);

/// The axis to cut along: the one that leaves least to be shared. Empty if the problem cannot be cut.
std::optional<Axis> slicing_axis(const Problem& problem);

/// Where a slice's part lies in a divided operand: `runs` runs of bytes, `pitch_bytes` apart. Put end to end, they are
/// the slice's own operand.
struct Region {
    Index offset_bytes = 0;
    Index run_bytes = 0;
    Index runs = 1;
    Index pitch_bytes = 0;
};

struct Slice {
    Problem problem;
    /// For each operand. One that is not divided has the region of the whole.
    std::vector<Region> regions;
};

/// At most `wanted` slices that cover the problem.
std::vector<Slice> slice_along(const Problem& problem, Axis axis, Index wanted);

} // namespace breakeven::operations
