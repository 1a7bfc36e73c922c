#include <Eigen/Eigenvalues>
#include <memory>

#include "kernels/cpu/eigen.h"
#include "kernels/cpu/jacobi.h"

namespace breakeven::cpu {
namespace {

template <class T>
Routine eigen_eigh(const Problem& problem, int /*threads*/) {
    const Index n = problem.rows;
    return with_order(n, true, [&]<int Order>() {
        using Solver = Eigen::SelfAdjointEigenSolver<Matrix<T, Order>>;
        return each_member(problem, "Eigen SelfAdjointEigenSolver",
                           [n, solver = std::make_shared<Solver>(n)](const Buffers& buffers) {
                               auto a = matrix_at<T, Order>(buffers, 0, n, n);
                               if (solver->compute(a).info() != Eigen::Success) {
                                   throw std::runtime_error("Eigen's iteration did not converge");
                               }
                               a = solver->eigenvectors();
                               vector_at<T, Order>(buffers, 1, n) = solver->eigenvalues();
                           });
    });
}

template <class T>
Routine naive_eigh(const Problem& problem, int /*threads*/) {
    const Index n = problem.rows;
    return each_member(problem, "scalar Jacobi", [n, a = Matrix<T>::Zero(n, n).eval()](const Buffers& buffers) mutable {
        auto vectors = matrix_at<T>(buffers, 0, n, n);
        auto values = vector_at<T>(buffers, 1, n);
        a = vectors;
        vectors.setIdentity();
        const T negligible = std::numeric_limits<T>::epsilon() * a.norm() / static_cast<T>(n);
        sweep_pairs(n, [&](Index p, Index q) {
            if (std::abs(a(p, q)) <= negligible) {
                return false;
            }
            const Rotation<T> rotation(a(p, p), a(p, q), a(q, q));
            rotation.turn_columns(a, p, q);
            rotation.turn_columns(a.transpose(), p, q);
            rotation.turn_columns(vectors, p, q);
            a(p, q) = a(q, p) = 0;
            return true;
        });
        values = a.diagonal();
        sort_with_columns(values, std::less{}, vectors);
    });
}

using enum Threads;
const Implementations::Rows table_rows{
    {"eigh", "eigen", one, {eigen_eigh<float>, eigen_eigh<double>}},
    {"eigh", "naive", one, {naive_eigh<float>, naive_eigh<double>}},
};

} // namespace

} // namespace breakeven::cpu
