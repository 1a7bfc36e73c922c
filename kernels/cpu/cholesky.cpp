#include <Eigen/Cholesky>

#include "engine/measure/parallel.h"
#include "kernels/cpu/eigen.h"
#include "kernels/cpu/openblas.h"

namespace breakeven::cpu {
namespace {

template <class T, int Order>
void factor_in_place(Eigen::Ref<Matrix<T, Order>> a) {
    if (Eigen::LLT<Eigen::Ref<Matrix<T, Order>>>(a).info() != Eigen::Success) {
        throw std::runtime_error("Eigen found the matrix not positive definite");
    }
}

template <class T>
Routine eigen_cholesky(const Problem& problem, int /*threads*/) {
    return with_order(problem.rows, true, [&]<int Order>() {
        return each_member(problem, "Eigen LLT", [n = problem.rows](const Buffers& buffers) {
            factor_in_place<T, Order>(matrix_at<T, Order>(buffers, 0, n, n));
        });
    });
}

/// One step for each tile on the diagonal: factor it, solve for the tiles below it, and update those to their right.
template <class T>
void factor_by_tiles(Eigen::Map<Matrix<T>> a, int threads) {
    const Index side = std::clamp<Index>(a.rows() / 128 * 8, 48, 192);
    const Index tiles = (a.rows() + side - 1) / side;
    const auto tile = [&](Index row, Index col) {
        return a.block(row * side, col * side, std::min(side, a.rows() - row * side),
                       std::min(side, a.rows() - col * side));
    };
    for (Index step = 0; step < tiles; ++step) {
        factor_in_place<T, dynamic>(tile(step, step));
        if (step + 1 == tiles) {
            break;
        }
        on_threads(threads, [&](int thread) {
            for (Index row = step + 1 + thread; row < tiles; row += threads) {
                tile(step, step)
                    .transpose()
                    .template triangularView<Eigen::Upper>()
                    .template solveInPlace<Eigen::OnTheRight>(tile(row, step));
            }
        });
        on_threads(threads, [&](int thread) {
            Index dealt = 0;
            for (Index col = step + 1; col < tiles; ++col) {
                for (Index row = col; row < tiles; ++row) {
                    if (dealt++ % threads == thread) {
                        tile(row, col).noalias() -= tile(row, step) * tile(col, step).transpose();
                    }
                }
            }
        });
    }
}

template <class T>
Routine tuned_cholesky(const Problem& problem, int threads) {
    return each_member(problem, "Eigen LLT in tiles over OpenMP", [=, n = problem.rows](const Buffers& buffers) {
        factor_by_tiles<T>(matrix_at<T>(buffers, 0, n, n), threads);
    });
}

template <class T>
Routine openblas_cholesky(const Problem& problem, int /*threads*/) {
    return each_member(problem, blas_name<T>("potrf"), [n = BlasSizes(problem).m](const Buffers& buffers) {
        check_info(pick<T>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work)(LAPACK_COL_MAJOR, 'L', n, buffers.as<T>(0), n));
    });
}

template <class T>
Routine naive_cholesky(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar loops", [n = problem.rows](const Buffers& buffers) {
        auto a = matrix_at<T>(buffers, 0, n, n);
        for (Index col = 0; col < n; ++col) {
            for (Index earlier = 0; earlier < col; ++earlier) {
                scalar_for(col, n, [&](Index row) { a(row, col) -= a(row, earlier) * a(col, earlier); });
            }
            const T root = std::sqrt(a(col, col));
            scalar_for(col, n, [&](Index row) { a(row, col) /= root; });
        }
    });
}

} // namespace

std::vector<Implementation> cholesky_implementations() {
    using enum Threads;
    return {
        {"cholesky", "eigen", one, eigen_cholesky<float>, eigen_cholesky<double>},
        {"cholesky", "tuned", many, tuned_cholesky<float>, tuned_cholesky<double>, is_single},
        {"cholesky", "openblas", many, openblas_cholesky<float>, openblas_cholesky<double>, fits_blas},
        {"cholesky", "naive", one, naive_cholesky<float>, naive_cholesky<double>},
    };
}

} // namespace breakeven::cpu
