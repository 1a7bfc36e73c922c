#include <algorithm>

#include "engine/operations/constants.h"
#include "kernels/cuda/launch.cuh"

// Functions of the distance between every two points. `Finish` turns a squared distance into the result, in the kernel
// that stores it, so the matrix is not passed over again.
namespace breakeven::cuda {
namespace {

template <class T>
struct Root {
    explicit Root(const Problem& /*problem*/) {}
    __device__ T operator()(T squared) const { return sqrt(squared); }
};

template <class T>
struct Gaussian {
    explicit Gaussian(const Problem& problem)
        : factor(static_cast<T>(operations::gaussian_exponent_factor(problem.cols))) {}
    __device__ T operator()(T squared) const { return exp(squared * factor); }
    T factor;
};

/// Each thread has 4 by 4 pairs, so that eight loads serve sixteen. A warp's rows are neighbours.
constexpr int reach = 4;
constexpr int warps = block_size / warp_size;

template <class T>
struct Pairs {
    const T* points;
    T* result;
    Index count;
    Index dimensions;
    IndexRange partners;

    __device__ static Index row(int i) { return (Index{blockIdx.x} * reach + i) * warp_size + threadIdx.x; }
    __device__ static Index col(int j) { return (Index{blockIdx.y} * warps + threadIdx.y) * reach + j; }
    // Past the edge, a thread repeats the last point and stores nothing.
    [[nodiscard]] __device__ Index point(int i) const { return std::min(row(i), count - 1); }
    [[nodiscard]] __device__ Index partner(int j) const {
        return std::min(partners.first + col(j), partners.end() - 1);
    }
};

/// Calls `body(i, j)` for each of a thread's pairs.
template <class Body>
__device__ void for_each_pair(Body body) {
#pragma unroll
    for (int j = 0; j < reach; ++j) {
#pragma unroll
        for (int i = 0; i < reach; ++i) {
            body(i, j);
        }
    }
}

template <class T, class Finish>
__device__ void store(const Pairs<T>& p, const T (&squared)[reach][reach], Finish finish) {
    for_each_pair([&](int i, int j) {
        if (p.row(i) < p.count && p.col(j) < p.partners.count) {
            p.result[p.row(i) + p.col(j) * p.count] = finish(squared[i][j]);
        }
    });
}

template <class T, class Finish>
__global__ void differences_kernel(Pairs<T> p, Finish finish) {
    T squared[reach][reach] = {};
    for (Index dimension = 0; dimension < p.dimensions; ++dimension) {
        const T* coordinates = p.points + dimension * p.count;
        for_each_pair([&](int i, int j) {
            const T difference = coordinates[p.point(i)] - coordinates[p.partner(j)];
            squared[i][j] += difference * difference;
        });
    }
    store(p, squared, finish);
}

/// The result holds the products x·y. |x|² + |y|² − 2·x·y cancels for near points, so it is clamped at zero and the
/// diagonal is set outright.
template <class T, class Finish>
__global__ void finish_products_kernel(Pairs<T> p, const T* squared_lengths, Finish finish) {
    T squared[reach][reach];
    for_each_pair([&](int i, int j) {
        const T product = p.result[p.point(i) + (p.partner(j) - p.partners.first) * p.count];
        const T sum = squared_lengths[p.point(i)] + squared_lengths[p.partner(j)] - 2 * product;
        squared[i][j] = sum < 0 || p.point(i) == p.partner(j) ? 0 : sum;
    });
    store(p, squared, finish);
}

template <class T>
void find_squared_lengths(const Context& gpu, Pairs<T> p, T* squared_lengths) {
    for_each_index(gpu, p.count, [=] __device__(Index point) {
        T sum = 0;
#pragma unroll 16
        for (Index dimension = 0; dimension < p.dimensions; ++dimension) {
            const T coordinate = p.points[point + dimension * p.count];
            sum += coordinate * coordinate;
        }
        squared_lengths[point] = sum;
    });
}

template <class T>
Pairs<T> pairs_of(const Problem& problem, const Buffers& b) {
    return {b.as<T>(0), b.as<T>(1), problem.rows, problem.cols, problem.partners.value_or(IndexRange{0, problem.rows})};
}

template <class T, class Kernel, class... Arguments>
void launch_on_pairs(const Context& gpu, Kernel kernel, const Pairs<T>& p, Arguments... arguments) {
    const dim3 blocks =
        dimensions(divide_up(p.count, Index{reach} * warp_size), divide_up(p.partners.count, Index{reach} * warps));
    launch(gpu, kernel, blocks, dimensions(warp_size, warps), p, arguments...);
}

template <class T, template <class> class Finish>
Routine direct(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    return {"kernel of differences", [=, &gpu](const Buffers& b) {
                launch_on_pairs(gpu, differences_kernel<T, Finish<T>>, pairs_of<T>(problem, b), Finish<T>(problem));
            }};
}

template <class T, template <class> class Finish>
Routine product(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    T* squared_lengths = gpu.take<T>(problem.rows);
    return {library_name<T>("cublas", "gemm + finishing kernel"), [=, &gpu](const Buffers& b) {
                const Pairs<T> p = pairs_of<T>(problem, b);
                const T one = 1;
                const T zero = 0;
                find_squared_lengths(gpu, p, squared_lengths);
                check(pick<T>(cublasSgemm_64, cublasDgemm_64)(
                    gpu.blas(), CUBLAS_OP_N, CUBLAS_OP_T, p.count, p.partners.count, p.dimensions, &one, p.points,
                    p.count, p.points + p.partners.first, p.count, &zero, p.result, p.count));
                launch_on_pairs(gpu, finish_products_kernel<T, Finish<T>>, p, squared_lengths, Finish<T>(problem));
            }};
}

const Implementations::Rows table_rows{
    {"distance", "direct", {direct<float, Root>, direct<double, Root>}},
    {"distance", "product", {product<float, Root>, product<double, Root>}},
    {"gaussian", "direct", {direct<float, Gaussian>, direct<double, Gaussian>}},
    {"gaussian", "product", {product<float, Gaussian>, product<double, Gaussian>}},
};

} // namespace

} // namespace breakeven::cuda
