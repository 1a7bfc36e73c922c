#pragma once

#include "kernels/cuda/routine.h"

// Launching kernels, with the error check and the 64-bit indices in one place.
namespace breakeven::cuda {

inline constexpr int warp_size = 32;
inline constexpr int block_size = 256;

inline dim3 dimensions(Index x, Index y = 1) {
    return {static_cast<unsigned>(x), static_cast<unsigned>(y)};
}

template <class... Parameters, class... Arguments>
void launch(const Context& gpu, void (*kernel)(Parameters...), dim3 blocks, dim3 threads, Arguments... arguments) {
    kernel<<<blocks, threads, 0, gpu.stream()>>>(arguments...);
    check(cudaGetLastError());
}

__device__ inline Index global_index() {
    return Index{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class Body>
__global__ void for_each_kernel(Index count, Body body) {
    if (const Index index = global_index(); index < count) {
        body(index);
    }
}

/// `body(index)` on one thread for each index.
template <class Body>
void for_each_index(const Context& gpu, Index count, Body body) {
    launch(gpu, for_each_kernel<Body>, dimensions(divide_up(count, block_size)), block_size, count, body);
}

/// The widest load. With less for each thread, too few bytes are on their way to keep the memory busy.
template <class T>
struct alignas(16) Pack {
    static constexpr int size = 16 / sizeof(T);
    T at[size];
};

template <class T, class Function, class... Packs>
__device__ Pack<T> apply(Function function, Packs... packs) {
    Pack<T> result;
#pragma unroll
    for (int i = 0; i < Pack<T>::size; ++i) {
        result.at[i] = function(packs.at[i]...);
    }
    return result;
}

template <class T, class Function, class... Inputs>
__global__ void transform_kernel(Index count, T* output, Function function, const Inputs*... inputs) {
    const Index first = global_index() * Pack<T>::size;
    if (first + Pack<T>::size <= count) {
        *reinterpret_cast<Pack<T>*>(output + first) =
            apply<T>(function, *reinterpret_cast<const Pack<T>*>(inputs + first)...);
    } else {
        for (Index i = first; i < count; ++i) {
            output[i] = function(inputs[i]...);
        }
    }
}

/// `output[i] = function(inputs[i]...)`, for arrays that start an allocation.
template <class T, class Function, class... Inputs>
void transform(const Context& gpu, Index count, T* output, Function function, Inputs*... inputs) {
    const Index blocks = divide_up(count, Index{block_size} * Pack<T>::size);
    launch(gpu, transform_kernel<T, Function, Inputs...>, dimensions(blocks), block_size, count, output, function,
           inputs...);
}

/// The sum over each `lanes` neighbouring threads of a warp. `lanes` is a power of two.
template <class T>
__device__ T sum_over_lanes(T value, int lanes = warp_size) {
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
}

} // namespace breakeven::cuda
