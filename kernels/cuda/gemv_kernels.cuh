#pragma once

#include <algorithm>

#include "kernels/cuda/launch.cuh"

// A gemv reads A once and does little else, so each kernel is a way to keep many coalesced loads on their way, in few
// instructions, for one kind of shape. None needs aligned columns. Past an edge of A, a thread reads the last row or
// column again and stores nothing, which is cheaper than a test on every load.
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
inline constexpr int cols_per_team = 4;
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

/// This thread's terms of x times a few columns, which share each load of x. A team of threads goes down the columns
/// together.
template <class T, int Team>
__device__ void dot_with_columns(const Gemv<T>& g, Index first_col, T (&sums)[cols_per_team]) {
    const T* x = g.x + g.first_term();
    const T* columns[cols_per_team];
#pragma unroll
    for (int j = 0; j < cols_per_team; ++j) {
        columns[j] = g.a + g.first_term() + std::min(first_col + Index{j} * (block_size / Team), g.cols - 1) * g.rows;
    }
    const Index end = g.terms_of(g.rows);
#pragma unroll 1
    for (Index row = threadIdx.x; row < end; row += Index{rows_per_thread} * Team) {
        T xs[rows_per_thread];
        T as[rows_per_thread][cols_per_team];
#pragma unroll
        for (int i = 0; i < rows_per_thread; ++i) {
            const Index at = row + Index{i} * Team;
            xs[i] = at < end ? x[at] : 0;
#pragma unroll
            for (int j = 0; j < cols_per_team; ++j) {
                as[i][j] = at < end ? columns[j][at] : 0;
            }
        }
#pragma unroll
        for (int i = 0; i < rows_per_thread; ++i) {
#pragma unroll
            for (int j = 0; j < cols_per_team; ++j) {
                sums[j] += as[i][j] * xs[i];
            }
        }
    }
}

/// y = Aᵀ·x with short columns: a team is part of a warp, down to a single thread.
template <class T, int Team>
__global__ void gemv_short_columns(Gemv<T> g) {
    constexpr int teams = block_size / Team;
    const Index first_col = Index{blockIdx.x} * teams * cols_per_team + threadIdx.y;
    T sums[cols_per_team] = {};
    dot_with_columns<T, Team>(g, first_col, sums);
#pragma unroll
    for (int j = 0; j < cols_per_team; ++j) {
        const T sum = sum_over_lanes<Team>(sums[j]);
        if (const Index col = first_col + Index{j} * teams; threadIdx.x == 0 && col < g.cols) {
            g.y[col] = sum;
        }
    }
}

/// y = Aᵀ·x with long columns: a team is a whole block.
template <class T>
__global__ void gemv_long_columns(Gemv<T> g) {
    const Index first_col = Index{blockIdx.x} * cols_per_team;
    T sums[cols_per_team] = {};
    dot_with_columns<T, block_size>(g, first_col, sums);

    __shared__ T of_warp[cols_per_team][block_size / warp_size];
#pragma unroll
    for (int j = 0; j < cols_per_team; ++j) {
        const T sum = sum_over_lanes<warp_size>(sums[j]);
        if (threadIdx.x % warp_size == 0) {
            of_warp[j][threadIdx.x / warp_size] = sum;
        }
    }
    __syncthreads();
    if (threadIdx.x < cols_per_team && first_col + threadIdx.x < g.cols) {
        T sum = 0;
        for (const T part : of_warp[threadIdx.x]) {
            sum += part;
        }
        g.deliver(first_col + threadIdx.x, sum);
    }
}

} // namespace breakeven::cuda
