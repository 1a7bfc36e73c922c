#include <Eigen/QR>

#include "engine/measure/parallel.h"
#include "kernels/cpu/eigen.h"

namespace breakeven::cpu {
namespace {

template <class T>
Routine eigen_qr(const Problem& problem, int /*threads*/) {
    const Index m = problem.rows;
    const Index n = problem.cols;
    const Index k = std::min(m, n);
    return with_order(m, m == n, [&]<int Order>() {
        return each_member(problem, "Eigen HouseholderQR", [=](const Buffers& buffers) {
            auto a = matrix_at<T, Order>(buffers, 0, m, n);
            // A small matrix is quicker copied than referred to.
            const Eigen::HouseholderQR<std::conditional_t<Order == dynamic, Eigen::Ref<Matrix<T>>, Matrix<T, Order>>>
                qr(a);
            auto q = matrix_at<T, Order>(buffers, 1, m, k);
            auto r = matrix_at<T, Order>(buffers, 2, k, n);
            if constexpr (Order == dynamic) {
                q = qr.householderQ() * Matrix<T>::Identity(m, k);
                r = a.topRows(k).template triangularView<Eigen::Upper>();
            } else {
                q = Matrix<T, Order>(qr.householderQ());
                r = qr.matrixQR().template triangularView<Eigen::Upper>();
            }
        });
    });
}

template <class T>
using InPlaceQr = Eigen::HouseholderQR<Eigen::Ref<Matrix<T>>>;

template <class T>
Routine eigen_lstsq(const Problem& problem, int /*threads*/) {
    return each_member(problem, "Eigen HouseholderQR::solve",
                       [m = problem.rows, n = problem.cols](const Buffers& buffers) {
                           auto a = matrix_at<T>(buffers, 0, m, n);
                           vector_at<T>(buffers, 2, n) = InPlaceQr<T>(a).solve(vector_at<T>(buffers, 1, m));
                       });
}

/// The R of the rows of [A b] that it has been given. It takes them in blocks that stay in the cache.
template <class T>
class RunningQr {
public:
    explicit RunningQr(Index cols)
        : cols_(cols), block_rows_(std::max(8 * cols, block_bytes / (cols * Index{sizeof(T)}))) {}

    void clear() {
        work_.resize(cols_ + block_rows_, cols_); // By the thread that will use it.
        work_.topRows(cols_).setZero();
    }

    template <class A, class B>
    void add_rows(const A& a, const B& b) {
        for (Index first = 0; first < a.rows(); first += block_rows_) {
            const Index count = std::min(block_rows_, a.rows() - first);
            work_.block(cols_, 0, count, cols_ - 1) = a.middleRows(first, count);
            work_.col(cols_ - 1).segment(cols_, count) = b.segment(first, count);
            Eigen::Ref<Matrix<T>> stacked = work_.topRows(cols_ + count);
            const InPlaceQr<T> factorised(stacked);
            work_.topRows(cols_).template triangularView<Eigen::StrictlyLower>().setZero();
        }
    }

    [[nodiscard]] auto r() const { return work_.topLeftCorner(cols_ - 1, cols_ - 1); }
    /// Qᵀ·b, as far as the solution needs it.
    [[nodiscard]] auto right_side() const { return work_.col(cols_ - 1).head(cols_ - 1); }

private:
    static constexpr Index block_bytes = 256 << 10;

    Index cols_;
    Index block_rows_;
    Matrix<T> work_;
};

/// LAPACK passes over all of a tall matrix for each column. Here each thread passes once over its rows.
template <class T>
Routine tuned_lstsq(const Problem& problem, int threads) {
    const Index m = problem.rows;
    const Index n = problem.cols;
    return each_member(problem, "Eigen HouseholderQR on blocks of rows (TSQR)",
                       [=, parts = std::vector(threads, RunningQr<T>(n + 1))](const Buffers& buffers) mutable {
                           measure::on_threads(threads, [&](int thread) {
                               const IndexRange rows = share_of(m, thread, threads);
                               parts[thread].clear();
                               parts[thread].add_rows(matrix_at<T>(buffers, 0, m, n).middleRows(rows.first, rows.count),
                                                      vector_at<T>(buffers, 1, m).segment(rows.first, rows.count));
                           });
                           for (int distance = 1; distance < threads; distance *= 2) {
                               measure::on_threads(threads, [&](int thread) {
                                   if (thread % (2 * distance) == 0 && thread + distance < threads) {
                                       parts[thread].add_rows(parts[thread + distance].r(),
                                                              parts[thread + distance].right_side());
                                   }
                               });
                           }
                           vector_at<T>(buffers, 2, n) =
                               parts[0].r().template triangularView<Eigen::Upper>().solve(parts[0].right_side());
                       });
}

bool is_very_tall(const Problem& problem) {
    return problem.rows >= 16 * problem.cols;
}

/// Takes from column `col` of A its parts along the first `known` columns of Q, and adds their sizes to R.
template <class View>
void orthogonalise(View& a, const View& q, View& r, Index col, Index known) {
    for (Index earlier = 0; earlier < known; ++earlier) {
        typename View::Scalar along = 0;
        scalar_for(0, a.rows(), [&](Index row) { along += q(row, earlier) * a(row, col); });
        scalar_for(0, a.rows(), [&](Index row) { a(row, col) -= along * q(row, earlier); });
        r(earlier, col) += along;
    }
}

template <class T>
Routine naive_qr(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar Gram-Schmidt", [m = problem.rows, n = problem.cols](const Buffers& buffers) {
        const Index k = std::min(m, n);
        auto a = matrix_at<T>(buffers, 0, m, n);
        auto q = matrix_at<T>(buffers, 1, m, k);
        auto r = matrix_at<T>(buffers, 2, k, n);
        for (Index col = 0; col < n; ++col) {
            scalar_for(0, k, [&](Index row) { r(row, col) = 0; });
            // Once loses orthogonality with the condition number; twice is enough.
            orthogonalise(a, q, r, col, std::min(col, k));
            orthogonalise(a, q, r, col, std::min(col, k));
            if (col < k) {
                T squares = 0;
                scalar_for(0, m, [&](Index row) { squares += a(row, col) * a(row, col); });
                r(col, col) = std::sqrt(squares);
                scalar_for(0, m, [&](Index row) { q(row, col) = a(row, col) / r(col, col); });
            }
        }
    });
}

using enum Threads;
const Implementations::Rows table_rows{
    {"qr", "eigen", many, {eigen_qr<float>, eigen_qr<double>}},
    {"qr", "naive", one, {naive_qr<float>, naive_qr<double>}},
    {"lstsq", "eigen", many, {eigen_lstsq<float>, eigen_lstsq<double>}},
    {"lstsq", "tuned", many, {tuned_lstsq<float>, tuned_lstsq<double>}, is_very_tall},
};

} // namespace

} // namespace breakeven::cpu
