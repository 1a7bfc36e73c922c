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
    Index blocks_per_span;
    dim3 threads;
    Index span;
};

/// Splits sums of `terms` so that the GPU is filled `waves` times over, and no one late block keeps the rest waiting.
Index span_of(const Context& gpu, Index waves, Index terms, Index threads_per_span, Index unit) {
    const Index resident_threads =
        Index{gpu.attribute(cudaDevAttrMultiProcessorCount)} * gpu.attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    const Index spans = std::clamp<Index>(waves * resident_threads / threads_per_span, 1, 65535);
    return std::min(divide_up(divide_up(terms, spans), unit), (Index{1} << 30) / unit) * unit;
}

template <class T>
Layout<T> untransposed_layout(const Context& gpu, Index rows, Index cols) {
    if (cols <= 16 && rows >= block_size) {
        return {"kernel for few columns", gemv_few_columns<T>, divide_up(rows, Index{block_size} * rows_per_thread),
                block_size, cols};
    }
    const Index tile_rows = rows <= largest_block ? rows : block_size / 2;
    const dim3 threads = dimensions(tile_rows, rows <= largest_block ? largest_block / rows : 1);
    const Index tiles = divide_up(rows, tile_rows);
    return {"kernel for many columns", gemv_many_columns<T>, tiles, threads,
            span_of(gpu, 4, cols, tiles * threads.x * threads.y, Index{loads_in_flight<T>} * threads.y)};
}

template <class T, int Team = 1>
Layout<T> transposed_layout(const Context& gpu, Index rows, Index cols) {
    constexpr Index block_rows = Index{block_size} * rows_per_thread;
    if constexpr (Team > warp_size) {
        const Index teams = divide_up(cols, cols_per_team);
        return {"kernel for long columns", gemv_long_columns<T>, teams, block_size,
                span_of(gpu, 4, rows, teams * block_size, block_rows)};
    } else {
        if (rows >= (Team == warp_size ? 2 * block_rows : 8 * Team)) {
            return transposed_layout<T, 2 * Team>(gpu, rows, cols);
        }
        constexpr Index teams = block_size / Team;
        return {"kernel for short columns", gemv_short_columns<T, Team>, divide_up(cols, teams * cols_per_team),
                dimensions(Team, teams), rows};
    }
}

template <class T>
Routine tuned_gemv(Context& gpu, const Problem& p, const Buffers& buffers) {
    if (is_batch(p)) {
        return small_products<T>(gpu, p, buffers);
    }
    const ProductSides s = product_sides(p);
    const Layout<T> layout = transposes_a(p.transpose) ? transposed_layout<T>(gpu, p.rows, p.cols)
                                                       : untransposed_layout<T>(gpu, p.rows, p.cols);
    const dim3 blocks = dimensions(layout.blocks_per_span, divide_up(s.k, layout.span));
    return {layout.name, [=, &gpu](const Buffers& b) {
                if (blocks.y > 1) {
                    check(cudaMemsetAsync(b.as<T>(2), 0, s.m * sizeof(T), gpu.stream()));
                }
                launch(gpu, layout.kernel, blocks, layout.threads,
                       Gemv<T>{b.as<T>(0), b.as<T>(1), b.as<T>(2), p.rows, p.cols, static_cast<int>(layout.span)});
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
