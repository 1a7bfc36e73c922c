#include "kernels/cuda/routines/small_products.h"

#include <algorithm>
#include <array>

#include "engine/catalogue/scalar_types.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/routines/factor.cuh"
#include "kernels/product_sides.h"

namespace breakeven::cuda {
namespace {

constexpr int longest_side = 8;
constexpr int members_per_thread = 4;

/// One thread for each entry of C: x is the entry and y the member, so a warp covers neighbouring members, whose
/// operands share cache lines whatever the transposes.
template <class T, int Inner>
__global__ void small_products_kernel(Factor<T> a, Factor<T> b, T* c, unsigned rows, Index batch) {
    const unsigned row = threadIdx.x % rows;
    const unsigned col = threadIdx.x / rows;
    const Index first = Index{blockIdx.x} * blockDim.y * members_per_thread + threadIdx.y;

    // All the loads come before any store, so that they are on their way together.
    T sums[members_per_thread] = {};
#pragma unroll
    for (int i = 0; i < members_per_thread; ++i) {
        const Index member = std::min(first + Index{i} * blockDim.y, batch - 1);
#pragma unroll
        for (int term = 0; term < Inner; ++term) {
            sums[i] += a(member, row, term) * b(member, term, col);
        }
    }
#pragma unroll
    for (int i = 0; i < members_per_thread; ++i) {
        if (const Index member = first + Index{i} * blockDim.y; member < batch) {
            c[member * blockDim.x + threadIdx.x] = sums[i];
        }
    }
}

template <class T, int... LessOne>
auto kernel_for(Index inner, std::integer_sequence<int, LessOne...> /*all*/) {
    return std::array{&small_products_kernel<T, LessOne + 1>...}.at(inner - 1);
}

} // namespace

bool is_small_batch(const Problem& problem) {
    return operations::is_batch(problem) && problem.precision != catalogue::tf32 &&
           std::max({problem.rows, problem.cols, problem.inner}) <= longest_side;
}

template <class T>
Routine small_products(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const ProductSides s = product_sides(problem);
    const auto kernel = kernel_for<T>(s.k, std::make_integer_sequence<int, longest_side>{});
    const dim3 threads = dimensions(s.m * s.n, block_size / (s.m * s.n));
    const dim3 blocks = dimensions(divide_up(problem.batch, Index{threads.y} * members_per_thread));
    return {"one thread for each entry", [=, &gpu](const Buffers& b) {
                launch(gpu, kernel, blocks, threads, Factor<T>(b.as<T>(0), s.m, s.k, transposes_a(problem.transpose)),
                       Factor<T>(b.as<T>(1), s.k, s.n, transposes_b(problem.transpose)), b.as<T>(2),
                       static_cast<unsigned>(s.m), problem.batch);
            }};
}

template Routine small_products<float>(Context&, const Problem&, const Buffers&);
template Routine small_products<double>(Context&, const Problem&, const Buffers&);

} // namespace breakeven::cuda
