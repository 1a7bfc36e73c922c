#include <bit>

#include "kernels/cuda/gemv_kernels.cuh"
#include "kernels/cuda/small_products.h"
#include "kernels/product_sides.h"

namespace breakeven::cuda {
namespace {

template <class T>
Routine cublas_gemv(Context& gpu, const Problem& p, const Buffers& /*buffers*/) {
    const cublasOperation_t op = blas_operation(transposes_a(p.transpose));
    const ProductSides s = product_sides(p);
    const T one = 1;
    const T zero = 0;
    if (is_single(p)) {
        return {library_name<T>("cublas", "gemv"), [=, &gpu](const Buffers& b) {
                    check(pick<T>(cublasSgemv_64, cublasDgemv_64)(gpu.blas(), op, p.rows, p.cols, &one, b.as<T>(0),
                                                                  p.rows, b.as<T>(1), 1, &zero, b.as<T>(2), 1));
                }};
    }
    return {library_name<T>("cublas", "gemvStridedBatched"), [=, &gpu](const Buffers& b) {
                check(pick<T>(cublasSgemvStridedBatched_64, cublasDgemvStridedBatched_64)(
                    gpu.blas(), op, p.rows, p.cols, &one, b.as<T>(0), p.rows, p.rows * p.cols, b.as<T>(1), 1, s.k,
                    &zero, b.as<T>(2), 1, s.m, p.batch));
            }};
}

/// A kernel, and how the problem is laid over it.
template <class T>
struct Layout {
    const char* name;
    void (*kernel)(Gemv<T>);
    dim3 blocks;
    dim3 threads;
    /// Not zero if the blocks add to y.
    Index span = 0;
};

Index resident_threads(const Context& gpu) {
    return Index{gpu.attribute(cudaDevAttrMultiProcessorCount)} * gpu.attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

/// Splits sums of `terms` so that the GPU is filled several times over, and no one late block keeps the rest waiting.
Index span_of(const Context& gpu, Index terms, Index threads_unsplit, Index unit) {
    constexpr Index waves = 8;
    const Index splits = std::min<Index>(divide_up(waves * resident_threads(gpu), threads_unsplit), 65535);
    return divide_up(divide_up(terms, splits), unit) * unit;
}

template <class T>
Layout<T> untransposed_layout(const Context& gpu, Index rows, Index cols) {
    if (rows >= 2 * rows_per_thread * resident_threads(gpu) || (cols <= 32 && rows >= block_size)) {
        return {"kernel for many rows", gemv_many_rows<T>,
                dimensions(divide_up(rows, Index{block_size} * rows_per_thread)), block_size};
    }
    const Index tile_rows = rows <= largest_block ? rows : block_size;
    const dim3 threads = dimensions(tile_rows, std::max<Index>(1, block_size / tile_rows));
    const Index tiles = divide_up(rows, tile_rows);
    const Index span = span_of(gpu, cols, tiles * threads.x * threads.y, Index{loads_in_flight} * threads.y);
    return {"kernel for few rows", gemv_few_rows<T>, dimensions(tiles, divide_up(cols, span)), threads, span};
}

template <class T>
Layout<T> transposed_layout(const Context& gpu, Index rows, Index cols) {
    constexpr Index block_rows = Index{block_size} * rows_per_thread;
    if (rows < 2 * block_rows) {
        const auto team =
            std::min<Index>(warp_size, std::bit_ceil(static_cast<unsigned>(divide_up(rows, rows_per_thread))));
        const dim3 threads = dimensions(team, block_size / 2 / team);
        return {"kernel for short columns", gemv_short_columns<T>,
                dimensions(divide_up(cols, Index{threads.y} * cols_per_team)), threads};
    }
    const Index teams = divide_up(cols, cols_per_team);
    const Index span = span_of(gpu, rows, teams * block_size, block_rows);
    return {"kernel for long columns", gemv_long_columns<T>, dimensions(teams, divide_up(rows, span)), block_size,
            span};
}

template <class T>
Routine tuned_gemv(Context& gpu, const Problem& p, const Buffers& buffers) {
    if (is_batch(p)) {
        return small_products<T>(gpu, p, buffers);
    }
    const Layout<T> layout = transposes_a(p.transpose) ? transposed_layout<T>(gpu, p.rows, p.cols)
                                                       : untransposed_layout<T>(gpu, p.rows, p.cols);
    return {layout.name, [=, &gpu, outputs = product_sides(p).m](const Buffers& b) {
                if (layout.span > 0) {
                    check(cudaMemsetAsync(b.as<T>(2), 0, outputs * sizeof(T), gpu.stream()));
                }
                launch(gpu, layout.kernel, layout.blocks, layout.threads,
                       Gemv<T>{b.as<T>(0), b.as<T>(1), b.as<T>(2), p.rows, p.cols, layout.span});
            }};
}

bool is_single_or_small(const Problem& problem) {
    return is_single(problem) || is_small_batch(problem);
}

} // namespace

std::vector<Implementation> gemv_implementations() {
    return {
        {"gemv", "cublas", cublas_gemv<float>, cublas_gemv<double>},
        {"gemv", "tuned", tuned_gemv<float>, tuned_gemv<double>, is_single_or_small},
        {"gemv", "looped", looped<cublas_gemv<float>>, looped<cublas_gemv<double>>, is_batch},
    };
}

} // namespace breakeven::cuda
