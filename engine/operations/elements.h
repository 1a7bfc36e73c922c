#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "engine/operations/operation.h"

// Single elements of an output: where a result is wrong, and whether it agrees with a user's own reference.
namespace breakeven::operations {

/// Every bit set: NaN in every precision, and no valid pivot. Outputs are filled with it before a call.
inline constexpr int poison_byte = 0xFF;

/// "C[3, 5]", counted from 0. `index` is the element's place in memory.
std::string element_name(const Problem& problem, const Operand& operand, Index index);

/// "C[3, 5] is 1.25, and should be 0.5"
std::string difference_phrase(const std::string& element, double value, double expected);

/// Empty if every element of the outputs is finite. Otherwise names the first that is not.
std::string first_not_finite(const Inputs& inputs, const Buffers& outputs);

/// One output of a user's operation, beside that of its CPU side.
template <class T>
struct ComparedOutput {
    std::string name;
    /// With the last index varying fastest.
    std::vector<Index> shape;
    std::span<const T> values;
    /// Empty if there is none. Then only what was never written is found.
    std::span<const T> reference;
    /// For each element, relative to its own size or the mean size of all, whichever is larger.
    double tolerance = 0;
};

/// Loose enough for another order of summing, and far tighter than what a mistake leaves.
double default_tolerance(double rounding_unit);

/// Of the first wrong output, or else the largest error.
template <class T>
Accuracy compare_outputs(const std::vector<ComparedOutput<T>>& outputs);

} // namespace breakeven::operations
