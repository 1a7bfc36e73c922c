#pragma once

#include "engine/model/problem.h"

// The fixed numbers in the operations' formulas, which checkers and implementations share.
namespace breakeven::operations {

/// Not 1, which a library could treat as a plain sum.
inline constexpr double axpy_factor = 0.75;

/// `intensity` starts from v = x and repeats v = a·v + x. With a just under 1, v stays finite after any number of
/// steps, and still shows a missing one after a thousand.
inline constexpr double intensity_factor = 1 - 0x1p-10;

/// -1/2h², h² being the expected squared distance: 2/3 for each coordinate that is uniform between -1 and 1.
constexpr double gaussian_exponent_factor(Index dimensions) {
    return -0.75 / static_cast<double>(dimensions);
}

} // namespace breakeven::operations
