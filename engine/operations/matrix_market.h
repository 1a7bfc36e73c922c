#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/shape.h"

namespace breakeven::operations {

/// Where a matrix has entries, in compressed sparse rows. The columns of a row rise, and none repeats.
struct SparseRows {
    Index cols = 0;
    std::vector<std::int32_t> entry_cols;
    std::vector<std::int32_t> row_offsets;

    [[nodiscard]] Index rows() const { return std::ssize(row_offsets) - 1; }
};

/// Of a file in Matrix Market's coordinate format, with both triangles of a symmetric one. Throws FieldError.
SparseRows read_matrix_market(const std::string& path);

} // namespace breakeven::operations
