#pragma once

#include "engine/operations/operation.h"

namespace breakeven::operations {

/// The table of built-in operations, in the order shown: for each file, the function that gives its rows.
#define BREAKEVEN_FAMILIES(FAMILY) \
    FAMILY(vector_operations)      \
    FAMILY(sort_operations)        \
    FAMILY(fourier_operations)     \
    FAMILY(product_operations)     \
    FAMILY(sparse_operations)      \
    FAMILY(triangular_operations)  \
    FAMILY(orthogonal_operations)  \
    FAMILY(distance_operations)

#define BREAKEVEN_DECLARE(family) std::vector<Definition> family();
BREAKEVEN_FAMILIES(BREAKEVEN_DECLARE)

} // namespace breakeven::operations
