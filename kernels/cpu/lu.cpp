#include <Eigen/LU>
#include <cstdint>

#include "kernels/cpu/eigen.h"

// Pivoted LU, and the solve and the inverse that use it.
namespace breakeven::cpu {
namespace {

/// Eigen's in-place LU, with the row exchanges that it otherwise offers only as a permutation.
template <class T, int Order>
class InPlaceLu : public Eigen::PartialPivLU<Eigen::Ref<Matrix<T, Order>>> {
public:
    explicit InPlaceLu(Eigen::Map<Matrix<T, Order>>& a) : Eigen::PartialPivLU<Eigen::Ref<Matrix<T, Order>>>(a) {}

    [[nodiscard]] const auto& exchanges() const { return this->m_rowsTranspositions.indices(); }
};

template <class T>
Routine eigen_lu(const Problem& problem, int /*threads*/) {
    return with_order(problem.rows, true, [&]<int Order>() {
        return each_member(problem, "Eigen PartialPivLU", [n = problem.rows](const Buffers& buffers) {
            auto a = matrix_at<T, Order>(buffers, 0, n, n);
            const InPlaceLu<T, Order> lu(a);
            vector_at<std::int32_t, Order>(buffers, 1, n) = lu.exchanges().array() + 1;
        });
    });
}

template <class T, int Order, class Sides>
void solve_in_place(Eigen::Map<Matrix<T, Order>> a, Sides b, bool transposed) {
    const InPlaceLu<T, Order> lu(a);
    if (transposed) {
        b = lu.transpose().solve(b);
    } else {
        b = lu.solve(b);
    }
}

template <class T>
Routine eigen_solve(const Problem& problem, int /*threads*/) {
    const std::string name = "Eigen PartialPivLU::solve";
    const Index n = problem.rows;
    const bool transposed = transposes_a(problem.transpose);
    if (problem.cols > 1) {
        return each_member(problem, name, [=, sides = problem.cols](const Buffers& buffers) {
            solve_in_place<T, dynamic>(matrix_at<T>(buffers, 0, n, n), matrix_at<T>(buffers, 1, n, sides), transposed);
        });
    }
    return with_order(n, true, [&]<int Order>() {
        return each_member(problem, name, [=](const Buffers& buffers) {
            solve_in_place<T, Order>(matrix_at<T, Order>(buffers, 0, n, n), vector_at<T, Order>(buffers, 1, n),
                                     transposed);
        });
    });
}

template <class T>
Routine eigen_inverse(const Problem& problem, int /*threads*/) {
    return with_order(problem.rows, true, [&]<int Order>() {
        const char* name =
            Order == dynamic ? "Eigen PartialPivLU::solve of the identity" : "Eigen inverse by cofactors";
        return each_member(problem, name, [n = problem.rows](const Buffers& buffers) {
            auto inverse = matrix_at<T, Order>(buffers, 1, n, n);
            if constexpr (Order == dynamic) {
                inverse.setIdentity();
                solve_in_place<T, dynamic>(matrix_at<T>(buffers, 0, n, n), inverse, /*transposed=*/false);
            } else {
                inverse = matrix_at<T, Order>(buffers, 0, n, n).inverse();
            }
        });
    });
}

/// Gaussian elimination with partial pivoting. `on_exchange(step, row)` is told each step's pivot row.
template <class A, class OnExchange>
void eliminate(A a, const OnExchange& on_exchange) {
    const Index n = a.rows();
    for (Index step = 0; step < n; ++step) {
        Index pivot = step;
        scalar_for(step, n,
                   [&](Index row) { pivot = std::abs(a(row, step)) > std::abs(a(pivot, step)) ? row : pivot; });
        on_exchange(step, pivot);
        scalar_for(0, n, [&](Index col) { std::swap(a(step, col), a(pivot, col)); });
        scalar_for(step + 1, n, [&](Index row) { a(row, step) /= a(step, step); });
        for (Index col = step + 1; col < n; ++col) {
            scalar_for(step + 1, n, [&](Index row) { a(row, col) -= a(row, step) * a(step, col); });
        }
    }
}

template <class T>
Routine naive_lu(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar elimination", [n = problem.rows](const Buffers& buffers) {
        eliminate(matrix_at<T>(buffers, 0, n, n), [&](Index step, Index pivot) {
            buffers.as<std::int32_t>(1)[step] = static_cast<std::int32_t>(pivot + 1);
        });
    });
}

template <class T>
Routine naive_solve(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar elimination and substitution", [problem](const Buffers& buffers) {
        const Index n = problem.rows;
        auto a = matrix_at<T>(buffers, 0, n, n);
        auto b = matrix_at<T>(buffers, 1, n, problem.cols);
        for (Index col = 0; col < n && transposes_a(problem.transpose); ++col) {
            scalar_for(0, col, [&](Index row) { std::swap(a(row, col), a(col, row)); });
        }
        eliminate(a, [&](Index step, Index pivot) {
            scalar_for(0, b.cols(), [&](Index side) { std::swap(b(step, side), b(pivot, side)); });
        });
        for (Index side = 0; side < b.cols(); ++side) {
            for (Index step = 0; step < n; ++step) {
                scalar_for(step + 1, n, [&](Index row) { b(row, side) -= a(row, step) * b(step, side); });
            }
            for (Index step = n - 1; step >= 0; --step) {
                b(step, side) /= a(step, step);
                scalar_for(0, step, [&](Index row) { b(row, side) -= a(row, step) * b(step, side); });
            }
        }
    });
}

using enum Threads;
const Implementations::Rows table_rows{
    {"lu", "eigen", many, {eigen_lu<float>, eigen_lu<double>}},
    {"lu", "naive", one, {naive_lu<float>, naive_lu<double>}},
    {"solve", "eigen", many, {eigen_solve<float>, eigen_solve<double>}},
    {"solve", "naive", one, {naive_solve<float>, naive_solve<double>}},
    {"inverse", "eigen", many, {eigen_inverse<float>, eigen_inverse<double>}},
};

} // namespace

} // namespace breakeven::cpu
