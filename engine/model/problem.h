#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/model/choices.h"

namespace breakeven {

/// Any size, count or offset. Operands pass 2³¹ elements.
using Index = std::int64_t;

/// `count` neighbouring indices.
struct IndexRange {
    Index first = 0;
    Index count = 0;

    [[nodiscard]] constexpr Index end() const { return first + count; }
    bool operator==(const IndexRange&) const = default;
};

/// The `part`-th of `parts` ranges that cover `count` indices as evenly as they can.
constexpr IndexRange share_of(Index count, Index part, Index parts) {
    const Index least = count / parts;
    const Index longer = count % parts;
    return part < longer ? IndexRange{part * (least + 1), least + 1} : IndexRange{part * least + longer, least};
}

/// What is computed, with every size known. A dimension that the operation lacks is 1.
struct Problem {
    std::string operation;
    Precision precision = Precision::f64;
    Transpose transpose = Transpose::none;
    Index rows = 1;
    Index cols = 1;
    Index inner = 1;
    Index batch = 1;
    /// In a slice of a matrix of all pairs of rows: the columns to compute.
    std::optional<IndexRange> partners;

    bool operator==(const Problem&) const = default;
};

} // namespace breakeven
