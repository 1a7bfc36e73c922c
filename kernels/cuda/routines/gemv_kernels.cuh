#pragma once

#include <cuda_pipeline.h>

#include <algorithm>

#include "kernels/cuda/launch.cuh"

// A gemv reads A once and does little else, so each kernel is a way to keep many coalesced loads on their way, in few
// instructions, for one kind of shape. None needs aligned columns, only an A that starts an allocation. Where a row
// index is clamped, the thread reads the last row again and stores nothing, which is cheaper than a test on every load.
namespace breakeven::cuda {

template <class T>
struct Gemv {
    const T* a;
    const T* x;
    T* y;
    Index rows;
    Index cols;
    /// How many terms of each sum go to one block. The grid's y counts the spans.
    int span;

    [[nodiscard]] __device__ Index first_term() const { return Index{blockIdx.y} * span; }
    [[nodiscard]] __device__ int terms_of(Index all) const {
        return static_cast<int>(std::min<Index>(span, all - first_term()));
    }

    /// With several spans, y must start at zero, and its last bits may differ between calls.
    __device__ void deliver(Index entry, T sum) const {
        if (gridDim.y == 1) {
            y[entry] = sum;
        } else {
            atomicAdd(y + entry, sum);
        }
    }
};

inline constexpr int rows_per_thread = 4;
inline constexpr int cols_per_block = 4;
inline constexpr int largest_block = 512;
template <class T>
inline constexpr int loads_in_flight = 64 / sizeof(T);

/// y = A·x with few columns: each thread sums a few whole rows.
template <class T>
__global__ void gemv_few_columns(Gemv<T> g) {
    const Index first = Index{blockIdx.x} * block_size * rows_per_thread + threadIdx.x;
    T sums[rows_per_thread] = {};
#pragma unroll 4
    for (int col = 0; col < g.span; ++col) {
#pragma unroll
        for (int i = 0; i < rows_per_thread; ++i) {
            sums[i] += g.a[std::min(first + Index{i} * block_size, g.rows - 1) + col * g.rows] * g.x[col];
        }
    }
#pragma unroll
    for (int i = 0; i < rows_per_thread; ++i) {
        if (const Index row = first + Index{i} * block_size; row < g.rows) {
            g.y[row] = sums[i];
        }
    }
}

/// y = A·x with more columns: a block's x is the row and its y the column, so even with three rows a warp reads one
/// run of memory.
template <class T>
__global__ void __launch_bounds__(largest_block, 2) gemv_many_columns(Gemv<T> g) {
    const int step = static_cast<int>(blockDim.y);
    const Index a_step = step * g.rows;
    const T* a = g.a + std::min(global_index(), g.rows - 1) + (g.first_term() + threadIdx.y) * g.rows;
    const T* x = g.x + g.first_term();
    const int end = g.terms_of(g.cols);
    T sum = 0;
    for (int col = static_cast<int>(threadIdx.y); col < end; col += loads_in_flight<T> * step) {
        T as[loads_in_flight<T>];
        T xs[loads_in_flight<T>];
#pragma unroll
        for (int i = 0, at = col; i < loads_in_flight<T>; ++i, at += step, a += a_step) {
            as[i] = at < end ? *a : 0;
            xs[i] = at < end ? x[at] : 0;
        }
#pragma unroll
        for (int i = 0; i < loads_in_flight<T>; ++i) {
            sum += as[i] * xs[i];
        }
    }

    // Fold the upper half of the sums onto the lower, until one is left for each row.
    __shared__ T sums[largest_block];
    const unsigned self = threadIdx.y * blockDim.x + threadIdx.x;
    sums[self] = sum;
    for (unsigned left = blockDim.y; left > 1; left = (left + 1) / 2) {
        __syncthreads();
        if (threadIdx.y < left / 2) {
            sums[self] += sums[self + (left + 1) / 2 * blockDim.x];
        }
    }
    if (threadIdx.y == 0 && global_index() < g.rows) {
        g.deliver(global_index(), sums[self]);
    }
}

/// The threads of a block of gemv_short_columns, and the most terms of a sum that one of them takes.
inline constexpr int tile_threads = 128;
inline constexpr int tile_terms = 20;

/// y = Aᵀ·x with short columns. Whole columns are one run of memory, which the block copies straight to shared memory
/// in the widest loads. Then each team of blockDim.x threads, perhaps one, sums a few columns that share each load of
/// x.
template <class T>
__global__ void gemv_short_columns(Gemv<T> g, int tile_cols) {
    constexpr int together = Pack<T>::size;
    extern __shared__ Pack<float> shared[];
    T* tile = reinterpret_cast<T*>(shared);
    const Index first_col = Index{blockIdx.x} * tile_cols;
    const int cols = static_cast<int>(std::min<Index>(tile_cols, g.cols - first_col));
    const int rows = g.span;
    const auto team = static_cast<int>(blockDim.x);
    const auto teams = static_cast<int>(blockDim.y);
    const auto self = static_cast<int>(threadIdx.y * team + threadIdx.x);

    const T* a = g.a + first_col * rows;
    const int packed = cols * rows / together * together;
    for (int at = self * together; at < packed; at += tile_threads * together) {
        __pipeline_memcpy_async(tile + at, a + at, sizeof(Pack<T>));
    }
    __pipeline_commit();
    if (packed + self < cols * rows) {
        tile[packed + self] = a[packed + self];
    }
    // Each team starts at another row and wraps round, or with even columns they would all read one bank.
    const int span = (rows + team - 1) / team * team;
    const int start = self % span;
    __pipeline_wait_prior(0);
    __syncthreads();

    // Every thread goes round equally often, since a whole warp takes part in each sum. Sums past `cols` are not kept.
    for (auto col = static_cast<int>(threadIdx.y); col < tile_cols; col += teams * together) {
        T sums[together] = {};
#pragma unroll 4
        for (int step = start; step < start + span; step += team) {
            if (const int row = step < span ? step : step - span; row < rows) {
                const T x = g.x[row];
#pragma unroll
                for (int i = 0; i < together; ++i) {
                    sums[i] += tile[(col + i * teams) * rows + row] * x;
                }
            }
        }
#pragma unroll
        for (int i = 0, at = col; i < together; ++i, at += teams) {
            const T sum = sum_over_lanes(sums[i], team);
            if (threadIdx.x == 0 && at < cols) {
                g.y[first_col + at] = sum;
            }
        }
    }
}

/// Adds this thread's next few terms, from `row` on, to the sums of up to `cols` columns. They share each load of x.
template <class T>
__device__ void add_terms(const T* a, Index pitch, Index cols, const T* x, Index row, Index end,
                          T (&sums)[cols_per_block]) {
    T xs[rows_per_thread];
    T as[rows_per_thread][cols_per_block];
#pragma unroll
    for (int i = 0; i < rows_per_thread; ++i) {
        const Index at = row + Index{i} * warp_size;
        xs[i] = at < end ? x[at] : 0;
#pragma unroll
        for (int j = 0; j < cols_per_block; ++j) {
            as[i][j] = at < end && j < cols ? a[at + j * pitch] : 0;
        }
    }
#pragma unroll
    for (int i = 0; i < rows_per_thread; ++i) {
#pragma unroll
        for (int j = 0; j < cols_per_block; ++j) {
            sums[j] += as[i][j] * xs[i];
        }
    }
}

/// y = Aᵀ·x with long columns: a block goes down a few of them together.
template <class T>
__global__ void gemv_long_columns(Gemv<T> g) {
    const Index first_col = Index{blockIdx.x} * cols_per_block;
    const T* a = g.a + g.first_term() + first_col * g.rows;
    const Index end = g.terms_of(g.rows);
    T sums[cols_per_block] = {};
    // A warp's loads are neighbours, so a column that is not aligned costs it one extra sector and not four.
    const Index first_row = Index{threadIdx.x / warp_size} * warp_size * rows_per_thread + threadIdx.x % warp_size;
#pragma unroll 1
    for (Index row = first_row; row < end; row += Index{rows_per_thread} * block_size) {
        add_terms(a, g.rows, g.cols - first_col, g.x + g.first_term(), row, end, sums);
    }

    __shared__ T of_warp[cols_per_block][block_size / warp_size];
#pragma unroll
    for (int j = 0; j < cols_per_block; ++j) {
        const T sum = sum_over_lanes(sums[j]);
        if (threadIdx.x % warp_size == 0) {
            of_warp[j][threadIdx.x / warp_size] = sum;
        }
    }
    __syncthreads();
    if (threadIdx.x < cols_per_block && first_col + threadIdx.x < g.cols) {
        T sum = 0;
        for (const T part : of_warp[threadIdx.x]) {
            sum += part;
        }
        g.deliver(first_col + threadIdx.x, sum);
    }
}

} // namespace breakeven::cuda
