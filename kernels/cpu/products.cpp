#include "engine/measure/parallel.h"
#include "kernels/cpu/common/half_conversion.h"
#include "kernels/cpu/eigen.h"
#include "kernels/product_sides.h"

// Matrix times vector, and matrix times matrix.
namespace breakeven::cpu {
namespace {

/// The operand as the formula reads it: `rows` by `cols`, after any transpose.
template <class T, int Order, bool Transposed>
auto factor_at(const Buffers& buffers, std::size_t operand, Index rows, Index cols) {
    using Layout = Eigen::Matrix<T, Order, Order, Transposed ? Eigen::RowMajor : Eigen::ColMajor>;
    return Eigen::Map<const Layout>(buffers.as<T>(operand), rows, cols);
}

/// Calls `make.operator()<TransposeA, TransposeB>()`.
template <class Make>
Routine with_transposes(Transpose transpose, const Make& make) {
    if (transposes_a(transpose)) {
        return transposes_b(transpose) ? make.template operator()<true, true>()
                                       : make.template operator()<true, false>();
    }
    return transposes_b(transpose) ? make.template operator()<false, true>() : make.template operator()<false, false>();
}

template <class T>
Routine eigen_gemv(const Problem& problem, int /*threads*/) {
    const ProductSides s = product_sides(problem);
    return with_order(s.m, s.m == s.k, [&]<int Order>() {
        const auto make = [&]<bool FlipA>() {
            return each_member(problem, "Eigen A * x", [s](const Buffers& buffers) {
                vector_at<T, Order>(buffers, 2, s.m).noalias() =
                    factor_at<T, Order, FlipA>(buffers, 0, s.m, s.k) * vector_at<T, Order>(buffers, 1, s.k);
            });
        };
        return transposes_a(problem.transpose) ? make.template operator()<true>() : make.template operator()<false>();
    });
}

template <class T>
Routine eigen_gemm(const Problem& problem, int /*threads*/) {
    const ProductSides s = product_sides(problem);
    return with_order(s.m, s.m == s.n && s.m == s.k, [&]<int Order>() {
        return with_transposes(problem.transpose, [&]<bool FlipA, bool FlipB>() {
            return each_member(problem, "Eigen A * B", [s](const Buffers& buffers) {
                matrix_at<T, Order>(buffers, 2, s.m, s.n).noalias() =
                    factor_at<T, Order, FlipA>(buffers, 0, s.m, s.k) * factor_at<T, Order, FlipB>(buffers, 1, s.k, s.n);
            });
        });
    });
}

/// Each thread takes some rows of the result.
template <bool ConjugateA, class A, class B, class C>
void multiply_by_rows(const A& a, const B& b, C c, int threads) {
    measure::on_threads(threads, [&](int thread) {
        // Eigen zeroes the result and then adds to it, so in pieces that stay in the cache between the two.
        constexpr Index piece = 4096;
        const IndexRange rows = share_of(c.rows(), thread, threads);
        for (Index first = rows.first; first < rows.end(); first += piece) {
            const Index count = std::min(piece, rows.end() - first);
            c.middleRows(first, count).noalias() = a.middleRows(first, count).template conjugateIf<ConjugateA>() * b;
        }
    });
}

/// Each thread takes some terms of every sum, into a partial result of its own.
template <bool ConjugateA, class A, class B, class C, class Partial>
void multiply_by_terms(const A& a, const B& b, C c, std::vector<Partial>& partials) {
    const auto threads = static_cast<int>(partials.size());
    measure::on_threads(threads, [&](int thread) {
        const IndexRange terms = share_of(a.cols(), thread, threads);
        // Each thread allocates its own in the first call, so no two share a cache line.
        partials[thread].noalias() = a.middleCols(terms.first, terms.count).template conjugateIf<ConjugateA>() *
                                     b.middleRows(terms.first, terms.count);
    });
    c.setZero();
    for (const Partial& partial : partials) {
        c += partial;
    }
}

template <class T>
Routine tuned_gemv(const Problem& problem, int threads) {
    const ProductSides s = product_sides(problem);
    // Whole columns of A stream best, unless the threads would get too few or their partial results would be long.
    const bool whole_columns = problem.cols >= Index{64} * threads || problem.cols > problem.rows;
    const bool by_terms = whole_columns != transposes_a(problem.transpose);
    const auto make = [&]<bool FlipA, bool ConjugateA>() {
        return each_member(problem, "Eigen A * x over OpenMP",
                           [=, partials = std::vector<Vector<T>>(threads)](const Buffers& buffers) mutable {
                               const auto a = factor_at<T, dynamic, FlipA>(buffers, 0, s.m, s.k);
                               const auto x = vector_at<T>(buffers, 1, s.k);
                               const auto y = vector_at<T>(buffers, 2, s.m);
                               by_terms ? multiply_by_terms<ConjugateA>(a, x, y, partials)
                                        : multiply_by_rows<ConjugateA>(a, x, y, threads);
                           });
    };
    if (problem.transpose == Transpose::c) {
        return make.template operator()<true, Eigen::NumTraits<T>::IsComplex>();
    }
    return transposes_a(problem.transpose) ? make.template operator()<true, false>()
                                           : make.template operator()<false, false>();
}

/// Eigen and OpenBLAS share out the result, which leaves threads idle when it is small and the sums are long.
bool has_long_sums(const Problem& problem) {
    return operations::is_single(problem) && problem.inner >= 4 * std::max(problem.rows, problem.cols);
}

template <class T>
Routine tuned_gemm(const Problem& problem, int threads) {
    const ProductSides s = product_sides(problem);
    return with_transposes(problem.transpose, [&]<bool FlipA, bool FlipB>() {
        return each_member(problem, "Eigen A * B, sums split over OpenMP",
                           [s, partials = std::vector<Matrix<T>>(threads)](const Buffers& buffers) mutable {
                               multiply_by_terms</*ConjugateA=*/false>(
                                   factor_at<T, dynamic, FlipA>(buffers, 0, s.m, s.k),
                                   factor_at<T, dynamic, FlipB>(buffers, 1, s.k, s.n),
                                   matrix_at<T>(buffers, 2, s.m, s.n), partials);
                           });
    });
}

template <class T>
Routine naive_product(const Problem& problem, int /*threads*/) {
    const ProductSides s = product_sides(problem);
    return with_transposes(problem.transpose, [&]<bool FlipA, bool FlipB>() {
        return each_member(problem, "scalar loops", [s](const Buffers& buffers) {
            const auto a = factor_at<T, dynamic, FlipA>(buffers, 0, s.m, s.k);
            const auto b = factor_at<T, dynamic, FlipB>(buffers, 1, s.k, s.n);
            auto c = matrix_at<T>(buffers, 2, s.m, s.n);
            for (Index col = 0; col < s.n; ++col) {
                for (Index row = 0; row < s.m; ++row) {
                    T sum = 0;
                    scalar_for(0, s.k, [&](Index term) { sum += a(row, term) * b(term, col); });
                    c(row, col) = sum;
                }
            }
        });
    });
}

operations::ForEachType<ImplementationRow::Prepare> with_halves(
    operations::ForEachType<ImplementationRow::Prepare> routines) {
    routines.f16 = through_f32<Half>(routines.f32);
    routines.bf16 = through_f32<Bfloat16>(routines.f32);
    return routines;
}

using enum Threads;
const Implementations::Rows table_rows{
    {"gemv", "eigen", one, with_halves({eigen_gemv<float>, eigen_gemv<double>})},
    {"gemv",
     "tuned",
     many,
     {tuned_gemv<float>, tuned_gemv<double>, tuned_gemv<C64>, tuned_gemv<C128>},
     operations::is_single},
    {"gemv", "naive", one, with_halves({naive_product<float>, naive_product<double>})},
    {"gemm", "eigen", many, with_halves({eigen_gemm<float>, eigen_gemm<double>})},
    {"gemm", "tuned", many, with_halves({tuned_gemm<float>, tuned_gemm<double>}), has_long_sums},
    {"gemm", "naive", one, with_halves({naive_product<float>, naive_product<double>})},
};

} // namespace

} // namespace breakeven::cpu
