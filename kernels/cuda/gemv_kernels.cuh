#pragma once

#include <algorithm>

#include "kernels/cuda/launch.cuh"

// A gemv reads A once and does little else, so each kernel is a way to keep many coalesced loads on their way for one
// kind of shape. None needs aligned columns. Where several blocks share an entry of y they add to it atomically: y
// must then start at zero, and its last bits may differ between calls.
namespace breakeven::cuda {

template <class T>
struct Gemv {
    const T* a;
    const T* x;
    T* y;
    Index rows;
    Index cols;
    /// How many terms of each sum go to one block.
    Index span;
};

template <class T>
__device__ void deliver(T* entry, T sum) {
    if (gridDim.y == 1) {
        *entry = sum;
    } else {
        atomicAdd(entry, sum);
    }
}

inline constexpr int rows_per_thread = 4;
inline constexpr int cols_per_team = 4;
inline constexpr int loads_in_flight = 8;
inline constexpr int largest_block = 1024;

/// y = A·x with rows enough to fill the GPU: each thread sums a few whole rows.
template <class T>
__global__ void gemv_many_rows(Gemv<T> g) {
    const Index first = Index{blockIdx.x} * block_size * rows_per_thread + threadIdx.x;
    T sums[rows_per_thread] = {};
#pragma unroll 4
    for (int col = 0; col < static_cast<int>(g.cols); ++col) {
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

/// y = A·x with fewer rows: x is the row and y the column, so even with three rows a warp reads one run of memory.
template <class T>
__global__ void __launch_bounds__(largest_block) gemv_few_rows(Gemv<T> g) {
    const Index row = std::min(global_index(), g.rows - 1);
    const Index end = std::min(g.cols, (blockIdx.y + 1) * g.span);
    const Index step = blockDim.y;
    Index col = blockIdx.y * g.span + threadIdx.y;
    T sum = 0;
    for (; col + (loads_in_flight - 1) * step < end; col += loads_in_flight * step) {
#pragma unroll
        for (int i = 0; i < loads_in_flight; ++i) {
            sum += g.a[row + (col + i * step) * g.rows] * g.x[col + i * step];
        }
    }
    for (; col < end; col += step) {
        sum += g.a[row + col * g.rows] * g.x[col];
    }

    // Fold the upper half of the columns' sums onto the lower, until one is left for each row.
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
        deliver(g.y + row, sums[self]);
    }
}

/// This thread's terms of x times a few columns, which share each load of x. The team of blockDim.x threads goes down
/// the columns together.
template <class T>
__device__ void dot_with_columns(const Gemv<T>& g, Index first_col, Index row, Index end, T (&sums)[cols_per_team]) {
    for (; row < end; row += Index{rows_per_thread} * blockDim.x) {
        T x[rows_per_thread];
        T a[rows_per_thread][cols_per_team];
#pragma unroll
        for (int i = 0; i < rows_per_thread; ++i) {
            const Index at = row + Index{i} * blockDim.x;
            x[i] = at < end ? g.x[at] : 0;
#pragma unroll
            for (int j = 0; j < cols_per_team; ++j) {
                const Index col = first_col + Index{j} * blockDim.y;
                a[i][j] = at < end && col < g.cols ? g.a[at + col * g.rows] : 0;
            }
        }
#pragma unroll
        for (int i = 0; i < rows_per_thread; ++i) {
#pragma unroll
            for (int j = 0; j < cols_per_team; ++j) {
                sums[j] += a[i][j] * x[i];
            }
        }
    }
}

/// y = Aᵀ·x with short columns: a team is part of a warp, down to a single thread.
template <class T>
__global__ void gemv_short_columns(Gemv<T> g) {
    const Index first_col = Index{blockIdx.x} * blockDim.y * cols_per_team + threadIdx.y;
    T sums[cols_per_team] = {};
    dot_with_columns(g, first_col, threadIdx.x, g.rows, sums);
#pragma unroll
    for (int j = 0; j < cols_per_team; ++j) {
        const T sum = sum_over_lanes(sums[j], static_cast<int>(blockDim.x));
        if (const Index col = first_col + Index{j} * blockDim.y; threadIdx.x == 0 && col < g.cols) {
            g.y[col] = sum;
        }
    }
}

/// y = Aᵀ·x with long columns: a team is a block, and takes a span of the rows.
template <class T>
__global__ void gemv_long_columns(Gemv<T> g) {
    const Index first_col = Index{blockIdx.x} * cols_per_team;
    T sums[cols_per_team] = {};
    dot_with_columns(g, first_col, blockIdx.y * g.span + threadIdx.x, std::min(g.rows, (blockIdx.y + 1) * g.span),
                     sums);

    __shared__ T of_warp[cols_per_team][block_size / warp_size];
#pragma unroll
    for (int j = 0; j < cols_per_team; ++j) {
        const T sum = sum_over_lanes(sums[j]);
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
        deliver(g.y + first_col + threadIdx.x, sum);
    }
}

} // namespace breakeven::cuda
