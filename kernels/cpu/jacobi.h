#pragma once

#include <cmath>
#include <stdexcept>

#include "kernels/cpu/common/routine.h"

// Jacobi's method, the textbook way to eigenvalues and singular values.
namespace breakeven::cpu {

/// The rotation that makes the symmetric matrix [first, mixed; mixed, second] diagonal.
template <class T>
class Rotation {
public:
    Rotation(T first, T mixed, T second) {
        const T ratio = (second - first) / (2 * mixed);
        const T tangent = std::copysign(T{1}, ratio) / (std::abs(ratio) + std::hypot(T{1}, ratio));
        const T cosine = 1 / std::hypot(T{1}, tangent);
        sine_ = tangent * cosine;
        half_tangent_ = sine_ / (1 + cosine);
    }

    /// Written as a correction, since a cosine that rounds to 1 would lengthen the columns at every turn.
    template <class View>
    void turn_columns(View&& matrix, Index p, Index q) const {
        scalar_for(0, matrix.rows(), [&](Index row) {
            const T x = matrix(row, p);
            const T y = matrix(row, q);
            matrix(row, p) = x - sine_ * (y + half_tangent_ * x);
            matrix(row, q) = y + sine_ * (x - half_tangent_ * y);
        });
    }

private:
    T sine_;
    T half_tangent_;
};

/// Calls `turn(p, q)` for every pair of columns, again and again until none says that it turned.
template <class Turn>
void sweep_pairs(Index columns, const Turn& turn) {
    constexpr int most_sweeps = 100;
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        bool turned = false;
        for (Index q = 1; q < columns; ++q) {
            for (Index p = 0; p < q; ++p) {
                turned |= turn(p, q);
            }
        }
        if (!turned) {
            return;
        }
    }
    throw std::runtime_error("Jacobi's method did not converge");
}

/// Sorts `values` by `before`, and the columns of the matrices with them.
template <class Values, class Before, class... Views>
void sort_with_columns(Values& values, const Before& before, Views&... matrices) {
    for (Index place = 0; place < values.size(); ++place) {
        Index best = place;
        scalar_for(place, values.size(),
                   [&](Index other) { best = before(values(other), values(best)) ? other : best; });
        std::swap(values(place), values(best));
        (scalar_for(0, matrices.rows(), [&](Index row) { std::swap(matrices(row, place), matrices(row, best)); }), ...);
    }
}

} // namespace breakeven::cpu
