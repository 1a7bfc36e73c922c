#include <limits>

#include "engine/operations/constants.h"
#include "kernels/cuda/launch.cuh"

// Operations that pass once over their elements.
namespace breakeven::cuda {
namespace {

template <class T>
Routine cublas_dot(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    return {library_name<T>("cublas", std::is_floating_point_v<T> ? "dot" : "dotc"),
            [&gpu, n = problem.rows](const Buffers& b) {
                // With a host pointer the call would wait and copy, whatever the transfer mode.
                check(cublasSetPointerMode(gpu.blas(), CUBLAS_POINTER_MODE_DEVICE));
                const cublasStatus_t status = pick<T>(cublasSdot_64, cublasDdot_64, cublasCdotc_64, cublasZdotc_64)(
                    gpu.blas(), n, b.as<T>(0), 1, b.as<T>(1), 1, b.as<T>(2));
                check(cublasSetPointerMode(gpu.blas(), CUBLAS_POINTER_MODE_HOST));
                check(status);
            }};
}

template <class T>
Routine cublas_axpy(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    return {library_name<T>("cublas", "axpy"), [&gpu, n = problem.rows](const Buffers& b) {
                const T factor{operations::axpy_factor};
                check(pick<T>(cublasSaxpy_64, cublasDaxpy_64, cublasCaxpy_64, cublasZaxpy_64)(
                    gpu.blas(), n, &factor, b.as<T>(0), 1, b.as<T>(1), 1));
            }};
}

template <class T>
Routine cublas_add(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    return {library_name<T>("cublas", "geam"), [&gpu, m = problem.rows, n = problem.cols](const Buffers& b) {
                const T one = 1;
                check(pick<T>(cublasSgeam_64, cublasDgeam_64)(gpu.blas(), CUBLAS_OP_N, CUBLAS_OP_N, m, n, &one,
                                                              b.as<T>(0), m, &one, b.as<T>(1), m, b.as<T>(2), m));
            }};
}

template <class T>
Routine tuned_axpy(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const auto axpy = [] __device__(T x, T y) { return y + T{operations::axpy_factor} * x; };
    return {"elementwise kernel", [=, &gpu, n = problem.rows](const Buffers& b) {
                transform(gpu, n, b.as<T>(1), axpy, b.as<T>(0), b.as<T>(1));
            }};
}

template <class T>
Routine tuned_muladd(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const auto muladd = [] __device__(T x, T y, T z) { return z + x * y; };
    return {"elementwise kernel", [=, &gpu, n = problem.rows](const Buffers& b) {
                transform(gpu, n, b.as<T>(2), muladd, b.as<T>(0), b.as<T>(1), b.as<T>(2));
            }};
}

template <class T>
Routine tuned_add(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const auto add = [] __device__(T x, T y) { return x + y; };
    return {"elementwise kernel", [=, &gpu, n = problem.rows * problem.cols](const Buffers& b) {
                transform(gpu, n, b.as<T>(2), add, b.as<T>(0), b.as<T>(1));
            }};
}

template <class T>
__device__ T multiply_add(T x, int steps) {
    T v = x;
#pragma unroll 32
    for (int step = 0; step < steps; ++step) {
        v = v * T{operations::intensity_factor} + x;
    }
    return v;
}

bool has_countable_steps(const Problem& problem) {
    return problem.cols <= std::numeric_limits<int>::max();
}

template <class T>
Routine tuned_intensity(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const auto steps = static_cast<int>(problem.cols);
    const auto function = [=] __device__(T x) { return multiply_add(x, steps); };
    return {"elementwise kernel",
            [=, &gpu, n = problem.rows](const Buffers& b) { transform(gpu, n, b.as<T>(1), function, b.as<T>(0)); }};
}

/// The same loop at two addresses. Inlined, the compiler would see that they are one and drop the branch.
template <class T, int Branch>
__device__ __attribute__((noinline)) T multiply_add_on_branch(T x, int steps) {
    asm volatile("// branch %0" ::"n"(Branch));
    return multiply_add(x, steps);
}

/// A warp runs one branch at a time, with the threads of the other one idle: the same work takes twice as long.
template <class T>
Routine divergent_intensity(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const auto steps = static_cast<int>(problem.cols);
    const auto function = [=] __device__(T x) {
        return threadIdx.x % 2 == 0 ? multiply_add_on_branch<T, 0>(x, steps) : multiply_add_on_branch<T, 1>(x, steps);
    };
    return {"elementwise kernel, even and odd threads on different branches",
            [=, &gpu, n = problem.rows](const Buffers& b) { transform(gpu, n, b.as<T>(1), function, b.as<T>(0)); }};
}

const Implementations::Rows table_rows{
    {"dot", "cublas", {cublas_dot<float>, cublas_dot<double>, cublas_dot<cuComplex>, cublas_dot<cuDoubleComplex>}},
    {"axpy", "cublas", {cublas_axpy<float>, cublas_axpy<double>, cublas_axpy<cuComplex>, cublas_axpy<cuDoubleComplex>}},
    {"axpy", "tuned", {tuned_axpy<float>, tuned_axpy<double>}},
    {"muladd", "tuned", {tuned_muladd<float>, tuned_muladd<double>}},
    {"add", "cublas", {cublas_add<float>, cublas_add<double>}},
    {"add", "tuned", {tuned_add<float>, tuned_add<double>}},
    {"intensity", "tuned", {tuned_intensity<float>, tuned_intensity<double>}, has_countable_steps},
    {"intensity", "divergent", {divergent_intensity<float>, divergent_intensity<double>}, has_countable_steps},
};

} // namespace

} // namespace breakeven::cuda
