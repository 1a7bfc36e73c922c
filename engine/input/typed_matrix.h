#pragma once

#include <optional>

#include "engine/model/sparse_matrix.h"

namespace breakeven::input {

struct TypedMatrix {
    SparseMatrix matrix;
    /// Of a file.
    std::optional<Index> rows;
};

/// "stencil", "random", "random:32", or the path of a Matrix Market file, which is read. Throws std::invalid_argument.
TypedMatrix parse_matrix(std::string_view text);

} // namespace breakeven::input
