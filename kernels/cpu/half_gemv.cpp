#include "kernels/cpu/common/half_conversion.h"
#include "kernels/cpu/eigen.h"
#include "kernels/product_sides.h"

// A matrix times a vector is bound by memory, so a 16-bit matrix is converted in tiles that never leave the cache.
namespace breakeven::cpu {
namespace {

constexpr Index tile_elements = 4096;
constexpr Index longest_tile_column = 512;

/// One thread's rectangle of A, and the sums that it has of the result.
struct Share {
    IndexRange rows;
    IndexRange cols;
    Vector<float> tile = Vector<float>(tile_elements);
    Vector<float> sums;
};

template <class T>
void multiply_share(const T* a, Index all_rows, bool transposed, const Vector<float>& x, Share& share) {
    const Index most_rows = std::clamp<Index>(share.rows.count, 1, longest_tile_column);
    const Index most_cols = tile_elements / most_rows;
    share.sums.setZero(transposed ? share.cols.count : share.rows.count);
    for (Index col = 0; col < share.cols.count; col += most_cols) {
        for (Index row = 0; row < share.rows.count; row += most_rows) {
            Eigen::Map<Matrix<float>> tile(share.tile.data(), std::min(most_rows, share.rows.count - row),
                                           std::min(most_cols, share.cols.count - col));
            const T* corner = a + (share.cols.first + col) * all_rows + share.rows.first + row;
            const Index runs = tile.rows() == all_rows ? 1 : tile.cols();
            for (Index run = 0; run < runs; ++run) {
                convert(corner + run * all_rows, &tile(0, run), tile.size() / runs);
            }
            if (transposed) {
                share.sums.segment(col, tile.cols()).noalias() +=
                    tile.transpose() * x.segment(share.rows.first + row, tile.rows());
            } else {
                share.sums.segment(row, tile.rows()).noalias() += tile * x.segment(share.cols.first + col, tile.cols());
            }
        }
    }
}

template <class T>
Routine tuned_gemv(const Problem& problem, int threads) {
    const ProductSides s = product_sides(problem);
    const bool transposed = transposes_a(problem.transpose);
    const bool whole_columns = problem.cols >= Index{64} * threads || problem.cols > problem.rows;
    std::vector<Share> shares(threads, {{.count = problem.rows}, {.count = problem.cols}});
    for (int thread = 0; thread < threads; ++thread) {
        IndexRange& divided = whole_columns ? shares[thread].cols : shares[thread].rows;
        divided = share_of(divided.count, thread, threads);
    }
    return each_member(
        problem, threads == 1 ? "Eigen A * x on tiles in f32" : "Eigen A * x on tiles in f32, over OpenMP",
        [=, rows = problem.rows, x = Vector<float>(s.k), y = Vector<float>(s.m)](const Buffers& b) mutable {
            convert(b.as<T>(1), x.data(), s.k, threads);
            const auto multiply = [&](int thread) { multiply_share(b.as<T>(0), rows, transposed, x, shares[thread]); };
            threads == 1 ? multiply(0) : measure::on_threads(threads, multiply);
            y.setZero();
            for (const Share& share : shares) {
                y.segment(transposed ? share.cols.first : share.rows.first, share.sums.size()) += share.sums;
            }
            convert(y.data(), b.as<T>(2), s.m, threads);
        });
}

const Implementations::Rows table_rows{
    {"gemv", "tuned", Threads::many, {.f16 = tuned_gemv<Half>, .bf16 = tuned_gemv<Bfloat16>}},
};

} // namespace
} // namespace breakeven::cpu
