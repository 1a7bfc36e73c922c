#pragma once

#include <cstdint>

#include "kernels/tiny/matrix.h"

// Elimination, with the pivots that LAPACK chooses, and Cholesky.
namespace breakeven::tiny {

/// Exchanges row `step` with the first row below that has the largest entry in that column, and returns that row.
template <class Value, int N>
BREAKEVEN_TINY Value pivot(Matrix<Value, N>& a, int step) {
    Value largest = abs(a(step, step));
    Value chosen(step);
    BREAKEVEN_UNROLL
    for (int row = step + 1; row < N; ++row) {
        const auto larger = abs(a(row, step)) > largest;
        largest = select(larger, abs(a(row, step)), largest);
        chosen = select(larger, Value(row), chosen);
    }
    BREAKEVEN_UNROLL
    for (int row = step + 1; row < N; ++row) {
        BREAKEVEN_UNROLL
        for (int col = 0; col < N; ++col) {
            swap_if(chosen == Value(row), a(step, col), a(row, col));
        }
    }
    return chosen;
}

/// Leaves L and U in `a`, and returns the pivots' rows, counting from 0.
template <class Value, int N>
BREAKEVEN_TINY Column<Value, N> factorise_lu(Matrix<Value, N>& a) {
    Column<Value, N> pivots;
    BREAKEVEN_UNROLL
    for (int step = 0; step < N; ++step) {
        pivots(step) = pivot(a, step);
        // Below a zero pivot all is zero already.
        const Value divisor = select(a(step, step) == Value(0), Value(1), a(step, step));
        BREAKEVEN_UNROLL
        for (int row = step + 1; row < N; ++row) {
            a(row, step) = a(row, step) / divisor;
            BREAKEVEN_UNROLL
            for (int col = step + 1; col < N; ++col) {
                a(row, col) = a(row, col) - a(row, step) * a(step, col);
            }
        }
    }
    return pivots;
}

struct Lu {
    static constexpr const char* name = "pivoted elimination";

    template <int N, class Members>
    BREAKEVEN_TINY static void run(const Members& members, Options /*options*/) {
        auto a = members.template load<N, N>(0);
        auto pivots = factorise_lu(a);
        BREAKEVEN_UNROLL
        for (int step = 0; step < N; ++step) {
            pivots(step) = pivots(step) + typename Members::Value(1);
        }
        members.store(0, a);
        members.template store<std::int32_t>(1, pivots);
    }
};

template <class Value, int N>
BREAKEVEN_TINY void substitute(const Matrix<Value, N>& factors, const Column<Value, N>& pivots, Column<Value, N>& x) {
    BREAKEVEN_UNROLL
    for (int step = 0; step < N; ++step) {
        BREAKEVEN_UNROLL
        for (int row = step + 1; row < N; ++row) {
            swap_if(pivots(step) == Value(row), x(step), x(row));
        }
        BREAKEVEN_UNROLL
        for (int col = 0; col < step; ++col) {
            x(step) = x(step) - factors(step, col) * x(col);
        }
    }
    BREAKEVEN_UNROLL
    for (int step = N - 1; step >= 0; --step) {
        BREAKEVEN_UNROLL
        for (int col = step + 1; col < N; ++col) {
            x(step) = x(step) - factors(step, col) * x(col);
        }
        x(step) = x(step) / factors(step, step);
    }
}

struct Solve {
    static constexpr const char* name = "pivoted elimination and substitution";

    template <int N, class Members>
    BREAKEVEN_TINY static void run(const Members& members, Options options) {
        // The first right-hand side travels together with A.
        Part side{0, options.sides};
        auto x = members.template load<N, 1>(1, side);
        auto a = members.template load<N, N>(0);
        if (options.transposed) {
            const auto stored = a;
            BREAKEVEN_UNROLL
            for (int at = 0; at < N * N; ++at) {
                a(at) = stored(at / N, at % N);
            }
        }
        const auto pivots = factorise_lu(a);
        BREAKEVEN_NO_UNROLL
        while (true) {
            substitute(a, pivots, x);
            members.store(1, x, side);
            if (++side.index == side.count) {
                return;
            }
            x = members.template load<N, 1>(1, side);
        }
    }
};

/// In place, which takes half the registers of solving for the identity.
struct Inverse {
    static constexpr const char* name = "pivoted Gauss-Jordan elimination";

    template <int N, class Members>
    BREAKEVEN_TINY static void run(const Members& members, Options /*options*/) {
        using Value = Members::Value;
        auto a = members.template load<N, N>(0);
        Column<Value, N> pivots;
        BREAKEVEN_UNROLL
        for (int step = 0; step < N; ++step) {
            pivots(step) = pivot(a, step);
            clear_column(a, step);
        }
        // Exchanged rows of a matrix are exchanged columns of its inverse.
        BREAKEVEN_UNROLL
        for (int step = N - 1; step >= 0; --step) {
            BREAKEVEN_UNROLL
            for (int col = step + 1; col < N; ++col) {
                swap_columns_if(pivots(step) == Value(col), a, step, col);
            }
        }
        members.store(1, a);
    }

    /// The column's place goes to that of the identity, which the same row operations turn into the inverse's.
    template <class Value, int N>
    BREAKEVEN_TINY static void clear_column(Matrix<Value, N>& a, int step) {
        const Value reciprocal = Value(1) / a(step, step);
        BREAKEVEN_UNROLL
        for (int col = 0; col < N; ++col) {
            a(step, col) = col == step ? reciprocal : a(step, col) * reciprocal;
        }
        BREAKEVEN_UNROLL
        for (int below = 1; below < N; ++below) {
            const int row = (step + below) % N;
            const Value factor = a(row, step);
            a(row, step) = Value(0);
            BREAKEVEN_UNROLL
            for (int col = 0; col < N; ++col) {
                a(row, col) = a(row, col) - factor * a(step, col);
            }
        }
    }
};

struct Cholesky {
    static constexpr const char* name = "Cholesky by columns";

    template <int N, class Members>
    BREAKEVEN_TINY static void run(const Members& members, Options /*options*/) {
        using Value = Members::Value;
        auto a = members.template load<N, N>(0);
        BREAKEVEN_UNROLL
        for (int step = 0; step < N; ++step) {
            a(step, step) = sqrt(a(step, step));
            const Value reciprocal = Value(1) / a(step, step);
            BREAKEVEN_UNROLL
            for (int row = step + 1; row < N; ++row) {
                a(row, step) = a(row, step) * reciprocal;
                BREAKEVEN_UNROLL
                for (int col = step + 1; col <= row; ++col) {
                    a(row, col) = a(row, col) - a(row, step) * a(col, step);
                }
            }
        }
        members.store(0, a);
    }
};

} // namespace breakeven::tiny
