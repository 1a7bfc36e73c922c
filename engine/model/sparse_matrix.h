#pragma once

#include <string>

#include "engine/model/choices.h"
#include "engine/model/shape.h"

namespace breakeven::inline model {

enum class Sparsity { none, stencil, random, file };

constexpr auto names_for(Sparsity) {
    return name_list("", "stencil", "random", "file");
}

/// Where the entries of a sparse operation's matrix are.
struct SparseMatrix {
    Sparsity kind = Sparsity::none;
    /// Of a file.
    std::string path;
    Index cols = 0;
    /// Of a file, with both triangles of a symmetric one. Of a random matrix, those in each row.
    Index entries = 0;

    [[nodiscard]] Index cols_at(Index rows) const { return kind == Sparsity::file ? cols : rows; }
    [[nodiscard]] Index entries_at(Index rows) const;

    auto operator<=>(const SparseMatrix&) const = default;
};

/// A stencil's grid is square, but for its last line, which has the points that are left.
Index stencil_width(Index rows);

/// As it is typed: "stencil", "random:16" or the path.
std::string to_string(const SparseMatrix& matrix);

} // namespace breakeven::inline model
