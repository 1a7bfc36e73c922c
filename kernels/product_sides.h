#pragma once

#include "engine/model/problem.h"

namespace breakeven {

/// A gemv or gemm as one kind of product: the result is m by n, and each entry sums k terms.
struct ProductSides {
    Index m;
    Index n;
    Index k;
};

inline ProductSides product_sides(const Problem& problem) {
    if (problem.operation->dimensions.size() == 3) {
        return {problem.rows, problem.cols, problem.inner};
    }
    if (transposes_a(problem.transpose)) {
        return {problem.cols, 1, problem.rows};
    }
    return {problem.rows, 1, problem.cols};
}

} // namespace breakeven
