#include <bit>

#include "kernels/cuda/routines/gemm.h"
#include "kernels/cuda/routines/gemv_kernels.cuh"
#include "kernels/cuda/routines/small_products.h"
#include "kernels/product_sides.h"

namespace breakeven::cuda {
namespace {

template <class T>
Routine cublas_gemv(Context& gpu, const Problem& p, const Buffers& /*buffers*/) {
    const cublasOperation_t op = blas_operation(p.transpose);
    const ProductSides s = product_sides(p);
    const T one{1};
    const T zero{};
    if (operations::is_single(p)) {
        return {library_name<T>("cublas", "gemv"), [=, &gpu](const Buffers& b) {
                    check(pick<T>(cublasSgemv_64, cublasDgemv_64, cublasCgemv_64, cublasZgemv_64)(
                        gpu.blas(), op, p.rows, p.cols, &one, b.as<T>(0), p.rows, b.as<T>(1), 1, &zero, b.as<T>(2), 1));
                }};
    }
    return {library_name<T>("cublas", "gemvStridedBatched"), [=, &gpu](const Buffers& b) {
                check(pick<T>(cublasSgemvStridedBatched_64, cublasDgemvStridedBatched_64, cublasCgemvStridedBatched_64,
                              cublasZgemvStridedBatched_64)(gpu.blas(), op, p.rows, p.cols, &one, b.as<T>(0), p.rows,
                                                            p.rows * p.cols, b.as<T>(1), 1, s.k, &zero, b.as<T>(2), 1,
                                                            s.m, p.batch));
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

Index resident_threads(const Context& gpu) {
    return Index{gpu.attribute(cudaDevAttrMultiProcessorCount)} * gpu.attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

/// Splits sums of `terms` into about `spans`, in whole `unit`s, within the limits of a grid and of an int.
Index span_of(Index terms, Index spans, Index unit) {
    return std::min(divide_up(divide_up(terms, std::clamp<Index>(spans, 1, 65535)), unit), (Index{1} << 30) / unit) *
           unit;
}

/// Filling the GPU this many times over means that no one late block keeps the rest waiting.
constexpr Index waves = 8;

template <class T>
Layout<T> untransposed_layout(const Context& gpu, Index rows, Index cols) {
    if (cols * sizeof(T) <= 192 && rows >= block_size) {
        return {"kernel for few columns", gemv_few_columns<T>, divide_up(rows, Index{block_size} * rows_per_thread),
                block_size, cols};
    }
    // Every block adds to each of its rows of y, so with few rows its threads are spread over several columns.
    const Index resident = resident_threads(gpu);
    const Index few_rows = rows <= block_size ? rows : Index{2} * warp_size;
    const dim3 threads =
        rows <= largest_block ? dimensions(few_rows, largest_block / few_rows) : dimensions(block_size);
    const Index tiles = divide_up(rows, threads.x);
    // With many rows y is long, and adding to it costs more than a late block does.
    const Index fills = rows < resident / 4 ? waves : (rows < resident * 3 / 4 ? 2 : 0);
    const Index spans = fills * resident / (tiles * threads.x * threads.y);
    return {"kernel for many columns", gemv_many_columns<T>, tiles, threads,
            span_of(cols, spans, Index{loads_in_flight<T>} * threads.y)};
}

template <class T>
Layout<T> transposed_layout(const Context& gpu, Index rows, Index cols) {
    const Index blocks = divide_up(cols, cols_per_block);
    // Columns enough to fill the GPU twice are left whole, which spares zeroing y.
    const Index resident_blocks = resident_threads(gpu) / block_size;
    const Index spans = blocks >= 2 * resident_blocks ? 1 : waves * resident_blocks / blocks;
    return {"kernel for long columns", gemv_long_columns<T>, blocks, block_size,
            span_of(rows, spans, Index{block_size} * rows_per_thread)};
}

template <class T>
Routine short_columns(Context& gpu, const Problem& p) {
    const auto rows = static_cast<int>(p.rows);
    const auto team = static_cast<int>(std::bit_ceil(static_cast<unsigned>(divide_up(p.rows, tile_terms))));
    const int tile_cols = tile_threads / team * Pack<T>::size * std::max(1, tile_terms / rows);
    return {"kernel for short columns", [=, &gpu](const Buffers& b) {
                gemv_short_columns<T><<<dimensions(divide_up(p.cols, tile_cols)), dimensions(team, tile_threads / team),
                                        sizeof(T) * tile_cols * rows, gpu.stream()>>>(
                    Gemv<T>{b.as<T>(0), b.as<T>(1), b.as<T>(2), rows, p.cols, rows}, tile_cols);
                check(cudaGetLastError());
            }};
}

/// A team is at most a warp.
constexpr Index longest_short_column = Index{tile_terms} * warp_size;

template <class T>
Routine tuned_gemv(Context& gpu, const Problem& p, const Buffers& buffers) {
    if (operations::is_batch(p)) {
        return small_products<T>(gpu, p, buffers);
    }
    if (transposes_a(p.transpose) && p.rows <= longest_short_column) {
        return short_columns<T>(gpu, p);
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
    return operations::is_single(problem) || is_small_batch(problem);
}

const Implementations::Rows table_rows{
    {"gemv",
     "cublas",
     {cublas_gemv<float>, cublas_gemv<double>, cublas_gemv<cuComplex>, cublas_gemv<cuDoubleComplex>, cublas_gemm_ex,
      cublas_gemm_ex}},
    {"gemv", "tuned", {tuned_gemv<float>, tuned_gemv<double>}, is_single_or_small},
    {"gemv", "looped", {looped<cublas_gemv<float>>, looped<cublas_gemv<double>>}, operations::is_batch},
};

} // namespace

} // namespace breakeven::cuda
