#pragma once

#include "engine/model/problem.h"

namespace breakeven::cuda {

/// A batch of matrices as a formula reads them: `rows` by `cols`, after any transpose.
template <class T>
struct Factor {
    Factor(const T* first, Index rows, Index cols, bool transposed)
        : data(first), row_step(transposed ? cols : 1), col_step(transposed ? 1 : rows), member_step(rows * cols) {}

    __device__ T operator()(Index member, Index row, Index col) const {
        return data[member * member_step + row * row_step + col * col_step];
    }

    const T* data;
    Index row_step;
    Index col_step;
    Index member_step;
};

} // namespace breakeven::cuda
