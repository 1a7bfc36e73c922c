#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include "kernels/cuda/routine.h"

// Sums and sorts. Given no workspace, a CUB routine says how much it needs.
namespace breakeven::cuda {
namespace {

template <class T>
Routine cub_sum(Context& gpu, const Problem& problem, const Buffers& buffers) {
    const auto sum = [&gpu, n = problem.rows](void* work, std::size_t bytes, const Buffers& b) {
        check(cub::DeviceReduce::Sum(work, bytes, b.as<T>(0), b.as<T>(1), n, gpu.stream()));
        return bytes;
    };
    const std::size_t bytes = sum(nullptr, 0, buffers);
    return {"cub::DeviceReduce::Sum",
            [=, work = gpu.take(static_cast<Index>(bytes))](const Buffers& b) { sum(work, bytes, b); }};
}

template <class T>
Routine cub_sort(Context& gpu, const Problem& problem, const Buffers& buffers) {
    const Index n = problem.rows;
    const auto sort = [&gpu, n, other = gpu.take<T>(n)](void* work, std::size_t bytes, const Buffers& b) {
        cub::DoubleBuffer<T> keys(b.as<T>(0), other);
        check(cub::DeviceRadixSort::SortKeys(work, bytes, keys, n, 0, 8 * sizeof(T), gpu.stream()));
        if (work != nullptr && keys.Current() == other) { // Each pass moves the keys to the other array.
            check(cudaMemcpyAsync(b.as<T>(0), other, n * sizeof(T), cudaMemcpyDeviceToDevice, gpu.stream()));
        }
        return bytes;
    };
    const std::size_t bytes = sort(nullptr, 0, buffers);
    return {"cub::DeviceRadixSort::SortKeys",
            [=, work = gpu.take(static_cast<Index>(bytes))](const Buffers& b) { sort(work, bytes, b); }};
}

const Implementations::Rows table_rows{
    {"sum", "cub", {cub_sum<float>, cub_sum<double>}},
    {"sort", "cub", {cub_sort<float>, cub_sort<double>}},
};

} // namespace
} // namespace breakeven::cuda
