#include "engine/model/sparse_matrix.h"

#include <cmath>

namespace breakeven::inline model {

Index stencil_width(Index rows) {
    return std::max<Index>(1, std::llround(std::ceil(std::sqrt(rows))));
}

Index SparseMatrix::entries_at(Index rows) const {
    if (kind == Sparsity::stencil) {
        const Index width = stencil_width(rows);
        const Index lines = (rows + width - 1) / width;
        return rows + 2 * (rows - lines) + 2 * (rows - width);
    }
    return kind == Sparsity::random ? rows * std::min(entries, rows) : entries;
}

std::string to_string(const SparseMatrix& matrix) {
    if (matrix.kind == Sparsity::file) {
        return matrix.path;
    }
    return std::string(name_of(matrix.kind)) +
           (matrix.kind == Sparsity::random ? ":" + std::to_string(matrix.entries) : "");
}

} // namespace breakeven::inline model
