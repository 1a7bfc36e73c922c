#include <Eigen/Eigenvalues>
#include <memory>

#include "kernels/cpu/eigen.h"
#include "kernels/cpu/jacobi.h"
#include "kernels/cpu/openblas.h"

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
Routine openblas_eigh(const Problem& problem, int /*threads*/) {
    const int n = BlasSizes(problem).m;
    std::vector<int> integer_work(3 + 5 * problem.rows);
    const auto syevd = [n](T* a, T* values, T* work, int size, std::vector<int>& integers) {
        return pick<T>(LAPACKE_ssyevd_work, LAPACKE_dsyevd_work)(LAPACK_COL_MAJOR, 'V', 'L', n, a, n, values, work,
                                                                 size, integers.data(),
                                                                 static_cast<int>(integers.size()));
    };
    std::vector<T> work =
        workspace_for<T>([&](T* size, int query) { return syevd(nullptr, nullptr, size, query, integer_work); });
    // The query leaves out the room that lets the last step, applying the reflectors, work in blocks.
    work.resize(work.size() + 64 * (problem.rows + 65));
    return each_member(problem, blas_name<T>("syevd"), [=](const Buffers& buffers) mutable {
        check_info(syevd(buffers.as<T>(0), buffers.as<T>(1), work.data(), static_cast<int>(work.size()), integer_work));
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
    {"eigh", "openblas", many, {openblas_eigh<float>, openblas_eigh<double>}, fits_blas},
    {"eigh", "naive", one, {naive_eigh<float>, naive_eigh<double>}},
};

} // namespace

} // namespace breakeven::cpu
