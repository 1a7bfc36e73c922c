#pragma once

#include "engine/operations/constants.h"
#include "kernels/cpu/eigen.h"

namespace breakeven::cpu {

/// Enough independent chains to keep two multiply-add units busy, and few enough to stay in registers.
template <class T>
inline constexpr int chains = 12 * lanes<T>;

/// `intensity` on `Size` elements, held in registers through all the steps.
template <int Size, class T>
[[gnu::flatten]] void multiply_add(const T* input, T* output, Index steps) {
    using Block = Eigen::Array<T, Size, 1>;
    const Block x = Eigen::Map<const Block>(input);
    Block v = x;
    for (Index step = 0; step < steps; ++step) {
        v = v * T{operations::intensity_factor} + x;
    }
    Eigen::Map<Block>{output} = v;
}

} // namespace breakeven::cpu
