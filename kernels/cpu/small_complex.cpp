#include "kernels/cpu/eigen.h"
#include "kernels/product_sides.h"

// Complex matrices so small that a call to BLAS costs more than the work. A larger gemm or solve is left to BLAS:
// Eigen's blocked complex products would add minutes to the build.
namespace breakeven::cpu {
namespace {

constexpr int longest_side = 8;

template <class T, int Rows, int Cols>
using Small = Eigen::Matrix<T, Rows, Cols, Eigen::ColMajor, Rows == dynamic ? longest_side : Rows,
                            Cols == dynamic ? longest_side : Cols>;

/// A copy of the operand as the formula reads it, after BLAS's letter N, T or C.
template <class T, int Order>
Small<T, Order, Order> factor_at(const Buffers& buffers, std::size_t operand, Index rows, Index cols, char letter) {
    if (letter == 'N') {
        return matrix_at<T, Order>(buffers, operand, rows, cols);
    }
    const auto stored = matrix_at<T, Order>(buffers, operand, cols, rows); // NOLINT(*-suspicious-call-argument)
    if (letter == 'T') {
        return stored.transpose();
    }
    return stored.adjoint();
}

template <class T>
Routine eigen_gemv(const Problem& problem, int /*threads*/) {
    const ProductSides s = product_sides(problem);
    return with_order(s.m, s.m == s.k, [&]<int Order>() {
        return each_member(
            problem, "Eigen lazyProduct", [s, letter = letter_of(problem.transpose, 0)](const Buffers& b) {
                vector_at<T, Order>(b, 2, s.m) =
                    factor_at<T, Order>(b, 0, s.m, s.k, letter).lazyProduct(vector_at<T, Order>(b, 1, s.k));
            });
    });
}

template <class T>
Routine eigen_gemm(const Problem& problem, int /*threads*/) {
    const ProductSides s = product_sides(problem);
    const std::array letters{letter_of(problem.transpose, 0), letter_of(problem.transpose, 1)};
    return with_order(s.m, s.m == s.n && s.m == s.k, [&]<int Order>() {
        return each_member(problem, "Eigen lazyProduct", [=](const Buffers& b) {
            matrix_at<T, Order>(b, 2, s.m, s.n) = factor_at<T, Order>(b, 0, s.m, s.k, letters[0])
                                                      .lazyProduct(factor_at<T, Order>(b, 1, s.k, s.n, letters[1]));
        });
    });
}

/// Gaussian elimination with partial pivoting, by LAPACK's measure of a complex number's size.
template <class A, class B>
void eliminate_and_substitute(A& a, B& b) {
    const Index n = a.rows();
    for (Index step = 0; step < n; ++step) {
        Index pivot = step;
        for (Index row = step + 1; row < n; ++row) {
            pivot = Eigen::numext::norm1(a(row, step)) > Eigen::numext::norm1(a(pivot, step)) ? row : pivot;
        }
        a.row(step).swap(a.row(pivot));
        std::swap(b[step], b[pivot]);
        a(step, step) = std::conj(a(step, step)) / Eigen::numext::abs2(a(step, step));
        for (Index row = step + 1; row < n; ++row) {
            const auto factor = a(row, step) * a(step, step);
            for (Index col = step + 1; col < n; ++col) {
                a(row, col) -= factor * a(step, col);
            }
            b[row] -= factor * b[step];
        }
    }
    for (Index row = n - 1; row >= 0; --row) {
        for (Index col = row + 1; col < n; ++col) {
            b[row] -= a(row, col) * b[col];
        }
        b[row] *= a(row, row);
    }
}

template <class T>
Routine tuned_solve(const Problem& problem, int /*threads*/) {
    const char letter = letter_of(problem.transpose, 0);
    return with_order(problem.rows, true, [&]<int Order>() {
        return each_member(problem, "elimination", [order = problem.rows, letter](const Buffers& buffers) {
            Small<T, Order, Order> a = factor_at<T, Order>(buffers, 0, order, order, letter);
            auto b = vector_at<T, Order>(buffers, 1, order);
            eliminate_and_substitute(a, b);
        });
    });
}

bool is_small(const Problem& problem) {
    return std::max({problem.rows, problem.cols, problem.inner}) <= longest_side;
}

bool is_small_with_one_side(const Problem& problem) {
    return is_small(problem) && problem.cols == 1;
}

using enum Threads;

const Implementations::Rows table_rows{
    {"gemv", "eigen", one, {.c64 = eigen_gemv<C64>, .c128 = eigen_gemv<C128>}, is_small},
    {"gemm", "eigen", one, {.c64 = eigen_gemm<C64>, .c128 = eigen_gemm<C128>}, is_small},
    {"solve", "tuned", one, {.c64 = tuned_solve<C64>, .c128 = tuned_solve<C128>}, is_small_with_one_side},
};

} // namespace
} // namespace breakeven::cpu
