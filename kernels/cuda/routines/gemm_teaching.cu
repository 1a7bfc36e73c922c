#include "engine/catalogue/scalar_types.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/routines/factor.cuh"

// The steps of a first CUDA course. Each kernel has one thread for each entry of C, in blocks of 32 by 32.
namespace breakeven::cuda {
namespace {

constexpr int tile = 32;

template <class T>
struct Product {
    Factor<T> a;
    Factor<T> b;
    T* c;
    Index rows;
    Index cols;
    Index inner;
};

/// The member, and the first row and column, of this block's tile. The grid is one long line, since its other
/// dimensions end at 65535.
struct Corner {
    template <class T>
    __device__ explicit Corner(const Product<T>& p) {
        const Index down = divide_up(p.rows, tile);
        const Index across = divide_up(p.cols, tile);
        row = blockIdx.x % down * tile;
        col = blockIdx.x / down % across * tile;
        member = blockIdx.x / down / across;
    }

    Index member;
    Index row;
    Index col;
};

/// Neighbouring threads take neighbouring columns, which lie far apart, so each of a warp's 32 accesses is a
/// transaction of its own. The sum goes to global memory at every term. On row-major data, the same mistake is to
/// put the row on threadIdx.x.
template <class T>
__global__ void naive_kernel(Product<T> p) {
    const Corner corner(p);
    const Index row = corner.row + threadIdx.y;
    const Index col = corner.col + threadIdx.x;
    if (row < p.rows && col < p.cols) {
        T& entry = p.c[(corner.member * p.cols + col) * p.rows + row];
        entry = 0;
        for (Index term = 0; term < p.inner; ++term) {
            entry += p.a(corner.member, row, term) * p.b(corner.member, term, col);
        }
    }
}

/// Neighbouring threads take neighbouring rows, so a warp reads one run of memory. The sum stays in a register.
template <class T>
__global__ void coalesced_kernel(Product<T> p) {
    const Corner corner(p);
    const Index row = corner.row + threadIdx.x;
    const Index col = corner.col + threadIdx.y;
    if (row < p.rows && col < p.cols) {
        T sum = 0;
        for (Index term = 0; term < p.inner; ++term) {
            sum += p.a(corner.member, row, term) * p.b(corner.member, term, col);
        }
        p.c[(corner.member * p.cols + col) * p.rows + row] = sum;
    }
}

/// The block loads a tile of A and of B into shared memory once, and uses each element 32 times.
template <class T>
__global__ void __launch_bounds__(tile* tile) tiled_kernel(Product<T> p) {
    __shared__ T a_tile[tile][tile];
    __shared__ T b_tile[tile][tile];
    const Corner corner(p);
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    const Index row = corner.row + x;
    const Index col = corner.col + y;
    T sum = 0;
    for (Index first = 0; first < p.inner; first += tile) {
        a_tile[y][x] = row < p.rows && first + y < p.inner ? p.a(corner.member, row, first + y) : 0;
        b_tile[y][x] = col < p.cols && first + x < p.inner ? p.b(corner.member, first + x, col) : 0;
        __syncthreads();
#pragma unroll
        for (int term = 0; term < tile; ++term) {
            sum += a_tile[term][x] * b_tile[y][term];
        }
        __syncthreads();
    }
    if (row < p.rows && col < p.cols) {
        p.c[(corner.member * p.cols + col) * p.rows + row] = sum;
    }
}

template <class T>
Routine on_tiles(Context& gpu, const Problem& p, const char* name, void (*kernel)(Product<T>)) {
    const Index blocks = divide_up(p.rows, tile) * divide_up(p.cols, tile) * p.batch;
    return {name, [=, &gpu](const Buffers& b) {
                const Product<T> product{{b.as<T>(0), p.rows, p.inner, transposes_a(p.transpose)},
                                         {b.as<T>(1), p.inner, p.cols, transposes_b(p.transpose)},
                                         b.as<T>(2),
                                         p.rows,
                                         p.cols,
                                         p.inner};
                launch(gpu, kernel, dimensions(blocks), dimensions(tile, tile), product);
            }};
}

template <class T>
Routine naive(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    return on_tiles(gpu, problem, "uncoalesced kernel, summing in global memory", naive_kernel<T>);
}

template <class T>
Routine coalesced(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    return on_tiles(gpu, problem, "coalesced kernel", coalesced_kernel<T>);
}

template <class T>
Routine tiled(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    return on_tiles(gpu, problem, "kernel with 32×32 tiles in shared memory", tiled_kernel<T>);
}

bool is_not_tf32(const Problem& problem) {
    return problem.precision != catalogue::tf32;
}

const Implementations::Rows table_rows{
    {"gemm", "naive", {naive<float>, naive<double>}, is_not_tf32},
    {"gemm", "coalesced", {coalesced<float>, coalesced<double>}, is_not_tf32},
    {"gemm", "tiled", {tiled<float>, tiled<double>}, is_not_tf32},
};

} // namespace

} // namespace breakeven::cuda
