#pragma once

#include "kernels/tiny/matrix.h"

// QR, in the two steps of LAPACK's geqrf and orgqr.
namespace breakeven::tiny {

template <class Value, int N>
BREAKEVEN_TINY void reflect_later_columns(Matrix<Value, N>& a, int step, Value weight) {
    BREAKEVEN_UNROLL
    for (int col = step + 1; col < N; ++col) {
        Value along = a(step, col);
        BREAKEVEN_UNROLL
        for (int row = step + 1; row < N; ++row) {
            along = along + a(row, step) * a(row, col);
        }
        along = along * weight;
        a(step, col) = a(step, col) - along;
        BREAKEVEN_UNROLL
        for (int row = step + 1; row < N; ++row) {
            a(row, col) = a(row, col) - along * a(row, step);
        }
    }
}

/// Leaves R in the upper triangle, and below it the reflectors, whose first entries are unwritten ones. Returns their
/// weights.
template <class T, class Value, int N>
BREAKEVEN_TINY Column<Value, N> reflect_to_triangle(Matrix<Value, N>& a) {
    Column<Value, N> weights;
    weights(N - 1) = Value(0);
    BREAKEVEN_UNROLL
    for (int step = 0; step < N - 1; ++step) {
        const Value scale = normalise<T>(a, step + step * N, N + step * N);
        Value squares(0);
        BREAKEVEN_UNROLL
        for (int row = step; row < N; ++row) {
            squares = squares + a(row, step) * a(row, step);
        }
        const Value length = copysign(sqrt(squares), a(step, step));
        const auto is_zero = squares == Value(0);
        const Value first = a(step, step) + length;
        const Value reciprocal = select(is_zero, Value(0), Value(1) / first);
        weights(step) = select(is_zero, Value(0), first / length);
        a(step, step) = Value(0) - length * scale;
        BREAKEVEN_UNROLL
        for (int row = step + 1; row < N; ++row) {
            a(row, step) = a(row, step) * reciprocal;
        }
        reflect_later_columns(a, step, weights(step));
    }
    return weights;
}

/// Replaces the reflectors with their product, from the last one back.
template <class Value, int N>
BREAKEVEN_TINY void form_q(Matrix<Value, N>& a, const Column<Value, N>& weights) {
    BREAKEVEN_UNROLL
    for (int step = N - 1; step >= 0; --step) {
        BREAKEVEN_UNROLL
        for (int col = step + 1; col < N; ++col) {
            a(step, col) = Value(0);
        }
        reflect_later_columns(a, step, weights(step));
        a(step, step) = Value(1) - weights(step);
        BREAKEVEN_UNROLL
        for (int row = step + 1; row < N; ++row) {
            a(row, step) = Value(0) - weights(step) * a(row, step);
        }
    }
}

struct Qr {
    static constexpr const char* name = "Householder reflections";

    template <int N, class Members>
    BREAKEVEN_TINY static void run(const Members& members, Options /*options*/) {
        auto a = members.template load<N, N>(0);
        const auto weights = reflect_to_triangle<typename Members::Scalar>(a);
        auto r = a;
        BREAKEVEN_UNROLL
        for (int at = 0; at < N * N; ++at) {
            r(at) = at % N <= at / N ? a(at) : typename Members::Value(0);
        }
        members.store(2, r);
        form_q(a, weights);
        members.store(1, a);
    }
};

} // namespace breakeven::tiny
