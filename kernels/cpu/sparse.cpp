#include <Eigen/SparseCore>

#include "engine/measure/parallel.h"
#include "kernels/cpu/eigen.h"

namespace breakeven::cpu {
namespace {

template <class T>
struct Spmv {
    explicit Spmv(const Buffers& b)
        : values(b.as<T>(0)),
          cols(b.as<std::int32_t>(1)),
          offsets(b.as<std::int32_t>(2)),
          x(b.as<T>(3)),
          y(b.as<T>(4)) {}

    void multiply(Index first_row, Index end_row) const {
        for (Index row = first_row; row < end_row; ++row) {
            T sum = 0;
            for (std::int32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
                sum += values[entry] * x[cols[entry]];
            }
            y[row] = sum;
        }
    }

    const T* values;
    const std::int32_t* cols;
    const std::int32_t* offsets;
    const T* x;
    T* y;
};

template <class T>
Routine eigen_spmv(const Problem& problem, int /*threads*/) {
    return each_member(problem, "Eigen SparseMatrix * x", [problem](const Buffers& buffers) {
        const Spmv<T> on(buffers);
        const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor, std::int32_t>> a(
            problem.rows, problem.cols, problem.inner, on.offsets, on.cols, on.values);
        vector_at<T>(buffers, 4, problem.rows).noalias() = a * vector_at<T>(buffers, 3, problem.cols);
    });
}

/// Eigen zeroes y on one thread, and hands out rows as threads come for them. Here each has the same rows every time.
template <class T>
Routine tuned_spmv(const Problem& problem, int threads) {
    return each_member(
        problem, "loop over rows, with equal entries for each thread", [problem, threads](const Buffers& buffers) {
            const Spmv<T> on(buffers);
            const auto first_row_of = [&](int thread) -> Index {
                return thread == threads
                           ? problem.rows
                           : std::lower_bound(on.offsets, on.offsets + problem.rows, problem.inner * thread / threads) -
                                 on.offsets;
            };
            const auto multiply = [&](int thread) { on.multiply(first_row_of(thread), first_row_of(thread + 1)); };
            threads == 1 ? multiply(0) : measure::on_threads(threads, multiply);
        });
}

const Implementations::Rows table_rows{
    {"spmv", "eigen", Threads::many, {eigen_spmv<float>, eigen_spmv<double>}},
    {"spmv", "tuned", Threads::many, {tuned_spmv<float>, tuned_spmv<double>}},
};

} // namespace
} // namespace breakeven::cpu
