#include <Eigen/SVD>
#include <memory>

#include "kernels/cpu/eigen.h"
#include "kernels/cpu/jacobi.h"

namespace breakeven::cpu {
namespace {

template <class T>
Routine eigen_svd(const Problem& problem, int /*threads*/) {
    const Index m = problem.rows;
    const Index n = problem.cols;
    const Index k = std::min(m, n);
    return with_order(m, m == n, [&]<int Order>() {
        constexpr bool fixed = Order != dynamic;
        using Solver = std::conditional_t<fixed, Eigen::JacobiSVD<Matrix<T, Order>, Eigen::NoQRPreconditioner>,
                                          Eigen::BDCSVD<Matrix<T>>>;
        constexpr int wanted =
            fixed ? Eigen::ComputeFullU | Eigen::ComputeFullV : Eigen::ComputeThinU | Eigen::ComputeThinV;
        return each_member(problem, fixed ? "Eigen JacobiSVD" : "Eigen BDCSVD",
                           [=, solver = std::make_shared<Solver>(m, n, wanted)](const Buffers& buffers) {
                               if (solver->compute(matrix_at<T, Order>(buffers, 0, m, n)).info() != Eigen::Success) {
                                   throw std::runtime_error("Eigen's iteration did not converge");
                               }
                               matrix_at<T, Order>(buffers, 1, m, k) = solver->matrixU();
                               vector_at<T, Order>(buffers, 2, k) = solver->singularValues();
                               matrix_at<T, Order>(buffers, 3, n, k) = solver->matrixV();
                           });
    });
}

/// Turns pairs of columns of `tall` until all are orthogonal. It is then U·S, and the turns together are V.
template <class View, class Values>
void one_sided_jacobi(View tall, Values values, View turns) {
    using T = typename View::Scalar;
    const auto product = [&](Index p, Index q) {
        T sum = 0;
        scalar_for(0, tall.rows(), [&](Index row) { sum += tall(row, p) * tall(row, q); });
        return sum;
    };
    turns.setIdentity();
    sweep_pairs(tall.cols(), [&](Index p, Index q) {
        const T first = product(p, p);
        const T mixed = product(p, q);
        const T second = product(q, q);
        if (std::abs(mixed) <= 4 * std::numeric_limits<T>::epsilon() * std::sqrt(first * second)) {
            return false;
        }
        const Rotation<T> rotation(first, mixed, second);
        rotation.turn_columns(tall, p, q);
        rotation.turn_columns(turns, p, q);
        return true;
    });
    for (Index col = 0; col < tall.cols(); ++col) {
        values(col) = std::sqrt(product(col, col));
        scalar_for(0, tall.rows(), [&](Index row) { tall(row, col) /= values(col); });
    }
    sort_with_columns(values, std::greater{}, tall, turns);
}

template <class T>
Routine naive_svd(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar one-sided Jacobi",
                       [m = problem.rows, n = problem.cols](const Buffers& buffers) {
                           const Index k = std::min(m, n);
                           const auto a = matrix_at<T>(buffers, 0, m, n);
                           auto u = matrix_at<T>(buffers, 1, m, k);
                           auto v = matrix_at<T>(buffers, 3, n, k);
                           if (m >= n) {
                               one_sided_jacobi(u = a, vector_at<T>(buffers, 2, k), v);
                           } else {
                               one_sided_jacobi(v = a.transpose(), vector_at<T>(buffers, 2, k), u);
                           }
                       });
}

using enum Threads;
const Implementations::Rows table_rows{
    {"svd", "eigen", many, {eigen_svd<float>, eigen_svd<double>}},
    {"svd", "naive", one, {naive_svd<float>, naive_svd<double>}},
};

} // namespace

} // namespace breakeven::cpu
