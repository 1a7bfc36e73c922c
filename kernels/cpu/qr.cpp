#include <Eigen/QR>

#include "kernels/cpu/eigen.h"
#include "kernels/cpu/openblas.h"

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
Routine openblas_qr(const Problem& problem, int /*threads*/) {
    const BlasSizes s(problem);
    const int k = std::min(s.m, s.n);
    const auto geqrf = [=](T* a, T* tau, T* work, int size) {
        return pick<T>(LAPACKE_sgeqrf_work, LAPACKE_dgeqrf_work)(LAPACK_COL_MAJOR, s.m, s.n, a, s.m, tau, work, size);
    };
    const auto orgqr = [=](T* q, T* tau, T* work, int size) {
        return pick<T>(LAPACKE_sorgqr_work, LAPACKE_dorgqr_work)(LAPACK_COL_MAJOR, s.m, k, k, q, s.m, tau, work, size);
    };
    // Forming Q needs no more than factoring does.
    std::vector<T> work = workspace_for<T>([&](T* size, int query) { return geqrf(nullptr, nullptr, size, query); });
    return each_member(problem, blas_name<T>("geqrf") + " + " + blas_name<T>("orgqr"),
                       [=, tau = std::vector<T>(k)](const Buffers& buffers) mutable {
                           const auto size = static_cast<int>(work.size());
                           auto a = matrix_at<T>(buffers, 0, s.m, s.n);
                           check_info(geqrf(a.data(), tau.data(), work.data(), size));
                           matrix_at<T>(buffers, 2, k, s.n) = a.topRows(k).template triangularView<Eigen::Upper>();
                           matrix_at<T>(buffers, 1, s.m, k) = a.leftCols(k);
                           check_info(orgqr(buffers.as<T>(1), tau.data(), work.data(), size));
                       });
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
    {"qr", "openblas", many, {openblas_qr<float>, openblas_qr<double>}, fits_blas},
    {"qr", "naive", one, {naive_qr<float>, naive_qr<double>}},
};

} // namespace

} // namespace breakeven::cpu
