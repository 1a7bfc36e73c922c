#pragma once

#include <Eigen/Core>
#include <type_traits>

#include "kernels/cpu/common/routine.h"

// Operands as Eigen sees them.
namespace breakeven::cpu {

using C64 = std::complex<float>;
using C128 = std::complex<double>;

inline constexpr int dynamic = Eigen::Dynamic;

template <class T, int Order = dynamic>
using Matrix = Eigen::Matrix<T, Order, Order>;
template <class T, int Order = dynamic>
using Vector = Eigen::Matrix<T, Order, 1>;

/// How many T one SIMD register holds.
template <class T>
inline constexpr int lanes = EIGEN_MAX_ALIGN_BYTES / sizeof(T);

template <class T, int Order = dynamic>
Eigen::Map<Matrix<T, Order>> matrix_at(const Buffers& buffers, std::size_t operand, Index rows, Index cols) {
    return {buffers.as<T>(operand), rows, cols};
}

template <class T, int Order = dynamic>
Eigen::Map<Vector<T, Order>> vector_at(const Buffers& buffers, std::size_t operand, Index size) {
    return {buffers.as<T>(operand), size};
}

/// Calls `make.operator()<Order>()`, with a fixed size for square problems of order 2 to 4 as Eigen's users would.
template <class Make>
Routine with_order(Index order, bool square, const Make& make) {
    const auto fixed = [&](Routine routine) {
        routine.name += ", fixed size";
        return routine;
    };
    switch (square ? order : 0) {
        case 2:
            return fixed(make.template operator()<2>());
        case 3:
            return fixed(make.template operator()<3>());
        case 4:
            return fixed(make.template operator()<4>());
        default:
            return make.template operator()<dynamic>();
    }
}

} // namespace breakeven::cpu
