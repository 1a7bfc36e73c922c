#pragma once

#include "kernels/tiny/householder.h"

// Eigenvalues and singular values by Jacobi's rotations. Only neighbouring columns are rotated, and they then change
// places. Every pair meets within N/2 rounds, yet the code is that of one round, which keeps the kernels short.
namespace breakeven::tiny {

/// The first column of each pair of a round: the even ones, then the odd.
template <int N>
BREAKEVEN_TINY int first_of_pair(int pair) {
    return pair < N / 2 ? 2 * pair : 2 * (pair - N / 2) + 1;
}

/// Calls `rotate(p)` on columns p and p + 1, until every pair has met and none needed it.
template <int N, class Rotate>
BREAKEVEN_TINY void rotate_until_converged(const Rotate& rotate) {
    constexpr int rounds_per_sweep = (N + 1) / 2;
    constexpr int most_sweeps = 30;
    BREAKEVEN_NO_UNROLL
    for (int round = 0, unneeded = 0; unneeded < rounds_per_sweep && round < most_sweeps * rounds_per_sweep; ++round) {
        bool needed = false;
        BREAKEVEN_UNROLL
        for (int pair = 0; pair < N - 1; ++pair) {
            needed |= any(rotate(first_of_pair<N>(pair)));
        }
        unneeded = needed ? 0 : unneeded + 1;
    }
}

/// Makes the symmetric matrix [first, mixed; mixed, second] diagonal, where that is `needed`.
template <class Value>
struct Rotation {
    template <class Mask>
    BREAKEVEN_TINY Rotation(Value first, Value mixed, Value second, Mask needed) {
        const Value half_gap = (second - first) * Value(0.5);
        tangent = select(needed, mixed / (half_gap + copysign(sqrt(half_gap * half_gap + mixed * mixed), half_gap)),
                         Value(0));
        cosine = Value(1) / sqrt(Value(1) + tangent * tangent);
        sine = tangent * cosine;
    }

    BREAKEVEN_TINY void rotate_and_swap(Value& x, Value& y) const {
        const Value rotated_x = cosine * x - sine * y;
        x = sine * x + cosine * y;
        y = rotated_x;
    }

    template <int N>
    BREAKEVEN_TINY void rotate_and_swap_columns(Matrix<Value, N>& matrix, int p) const {
        BREAKEVEN_UNROLL
        for (int row = 0; row < N; ++row) {
            rotate_and_swap(matrix(row, p), matrix(row, p + 1));
        }
    }

    Value tangent;
    Value cosine;
    Value sine;
};

/// Sorts `values`, and the columns of the matrices with them.
template <bool Rising, class Value, int N, class... Matrices>
BREAKEVEN_TINY void sort_with_columns(Column<Value, N>& values, Matrices&... matrices) {
    BREAKEVEN_NO_UNROLL
    for (int round = 0; round < (N + 1) / 2; ++round) {
        BREAKEVEN_UNROLL
        for (int pair = 0; pair < N - 1; ++pair) {
            const int p = first_of_pair<N>(pair);
            const auto out_of_order = Rising ? values(p) > values(p + 1) : values(p + 1) > values(p);
            swap_if(out_of_order, values(p), values(p + 1));
            (swap_columns_if(out_of_order, matrices, p, p + 1), ...);
        }
    }
}

/// Only the lower triangle is rotated.
struct Eigh {
    static constexpr const char* name = "Jacobi rotations";

    template <int N, class Members>
    BREAKEVEN_TINY static void run(const Members& members, Options /*options*/) {
        using T = Members::Scalar;
        using Value = Members::Value;
        auto a = members.template load<N, N>(0);
        const Value scale = normalise<T>(a);
        auto vectors = identity<Value, N>();
        rotate_until_converged<N>([&](int p) {
            const int q = p + 1;
            const auto needed = abs(a(q, p)) > Value(std::numeric_limits<T>::epsilon() / 2);
            const Rotation<Value> rotation(a(p, p), a(q, p), a(q, q), needed);
            const Value first = a(p, p) - rotation.tangent * a(q, p);
            a(p, p) = a(q, q) + rotation.tangent * a(q, p);
            a(q, q) = first;
            a(q, p) = Value(0);
            BREAKEVEN_UNROLL
            for (int other = 0; other < N; ++other) {
                if (other < p) {
                    rotation.rotate_and_swap(a(p, other), a(q, other));
                } else if (other > q) {
                    rotation.rotate_and_swap(a(other, p), a(other, q));
                }
            }
            rotation.rotate_and_swap_columns(vectors, p);
            return needed;
        });
        Column<Value, N> values;
        BREAKEVEN_UNROLL
        for (int col = 0; col < N; ++col) {
            values(col) = a(col, col) * scale;
        }
        sort_with_columns</*Rising=*/true>(values, vectors);
        members.store(0, vectors);
        members.store(1, values);
    }
};

template <class Value, int N>
BREAKEVEN_TINY Value dot_of_columns(const Matrix<Value, N>& a, int one, int other) {
    Value sum = a(0, one) * a(0, other);
    BREAKEVEN_UNROLL
    for (int row = 1; row < N; ++row) {
        sum = sum + a(row, one) * a(row, other);
    }
    return sum;
}

/// Rotates the columns of A until they are orthogonal. U is then their Q, which a singular matrix has too.
struct Svd {
    static constexpr const char* name = "one-sided Jacobi rotations";

    template <int N, class Members>
    BREAKEVEN_TINY static void run(const Members& members, Options /*options*/) {
        using T = Members::Scalar;
        using Value = Members::Value;
        auto a = members.template load<N, N>(0);
        const Value scale = normalise<T>(a);
        auto v = orthogonalise_columns<T>(a);
        Column<Value, N> values;
        BREAKEVEN_UNROLL
        for (int col = 0; col < N; ++col) {
            values(col) = sqrt(dot_of_columns(a, col, col)) * scale;
        }
        sort_with_columns</*Rising=*/false>(values, a, v);
        const auto weights = reflect_to_triangle<T>(a);
        BREAKEVEN_UNROLL
        for (int at = 0; at < N * N; ++at) {
            v(at) = v(at) * copysign(Value(1), a(at / N, at / N));
        }
        members.store(3, v);
        members.store(2, values);
        form_q(a, weights);
        members.store(1, a);
    }

    /// Returns the product of the rotations.
    template <class T, class Value, int N>
    BREAKEVEN_TINY static Matrix<Value, N> orthogonalise_columns(Matrix<Value, N>& a) {
        // What is left of a product, over the longer column, is dropped from R. It is then within rounding of A's norm.
        Value negligible(0);
        BREAKEVEN_UNROLL
        for (int col = 0; col < N; ++col) {
            negligible = negligible + dot_of_columns(a, col, col);
        }
        negligible = negligible * Value(std::numeric_limits<T>::epsilon() * std::numeric_limits<T>::epsilon());
        auto v = identity<Value, N>();
        rotate_until_converged<N>([&](int p) {
            const Value first = dot_of_columns(a, p, p);
            const Value mixed = dot_of_columns(a, p, p + 1);
            const Value second = dot_of_columns(a, p + 1, p + 1);
            const auto needed = mixed * mixed > negligible * fmax(first, second);
            const Rotation<Value> rotation(first, mixed, second, needed);
            rotation.rotate_and_swap_columns(a, p);
            rotation.rotate_and_swap_columns(v, p);
            return needed;
        });
        return v;
    }
};

} // namespace breakeven::tiny
