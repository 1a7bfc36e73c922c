#include "engine/model/case.h"

#include <algorithm>

namespace breakeven {

bool Series::swept() const {
    return batch.swept || std::ranges::any_of(shape, &Extent::swept);
}

Problem Series::at(Index size) const {
    const auto dimension = [&](std::size_t index) { return index < shape.size() ? shape[index].at(size) : 1; };
    return {.operation = operation,
            .precision = precision,
            .transpose = transpose,
            .rows = dimension(0),
            .cols = dimension(1),
            .inner = dimension(2),
            .batch = batch.at(size)};
}

} // namespace breakeven
