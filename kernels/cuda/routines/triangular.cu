#include <cstdint>

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/routines/solver.h"

// Factorisations into triangles, and the solve and the inverse that use one.
namespace breakeven::cuda {
namespace {

template <class T>
Routine getrf(Context& gpu, Index n, T* a, std::int64_t* pivots) {
    constexpr cudaDataType type = data_type<T>;
    const Workspace work(gpu, [&](auto... bytes) {
        return cusolverDnXgetrf_bufferSize(gpu.solver(), nullptr, n, n, type, a, n, type, bytes...);
    });
    return {"cusolverDnXgetrf", [=, &gpu, info = gpu.take_infos(1)](const Buffers& b) {
                check(cusolverDnXgetrf(gpu.solver(), nullptr, n, n, type, b.as<T>(0), n, pivots, type, work.device,
                                       work.device_bytes, work.host, work.host_bytes, info));
            }};
}

/// The pivots are 32-bit, as LAPACK's and the batched routine's are.
void narrow(const Context& gpu, Index count, const std::int64_t* wide, std::int32_t* pivots) {
    for_each_index(gpu, count, [=] __device__(Index i) { pivots[i] = static_cast<std::int32_t>(wide[i]); });
}

template <class T>
Routine cusolver_lu(Context& gpu, const Problem& problem, const Buffers& buffers) {
    const Index n = problem.rows;
    auto* pivots = gpu.take<std::int64_t>(n);
    const Routine factor = getrf(gpu, n, buffers.as<T>(0), pivots);
    return {factor.name, [=, &gpu](const Buffers& b) {
                factor.launch(b);
                narrow(gpu, n, pivots, b.as<std::int32_t>(1));
            }};
}

template <class T>
Routine cusolver_solve(Context& gpu, const Problem& p, const Buffers& buffers) {
    auto* pivots = gpu.take<std::int64_t>(p.rows);
    const Routine factor = getrf(gpu, p.rows, buffers.as<T>(0), pivots);
    return {factor.name + " + Xgetrs", [=, &gpu, info = gpu.take_infos(1)](const Buffers& b) {
                factor.launch(b);
                check(cusolverDnXgetrs(gpu.solver(), nullptr, blas_operation(p.transpose), p.rows, p.cols, data_type<T>,
                                       b.as<T>(0), p.rows, pivots, data_type<T>, b.as<T>(1), p.rows, info));
            }};
}

template <class T>
Routine getrf_batched(Context& gpu, SolverSizes s, T** matrices, int* pivots) {
    return {library_name<T>("cublas", "getrfBatched"), [=, &gpu, infos = gpu.take_infos(s.batch)](const Buffers&) {
                check(pick<T>(cublasSgetrfBatched, cublasDgetrfBatched, cublasCgetrfBatched, cublasZgetrfBatched)(
                    gpu.blas(), s.m, matrices, s.m, pivots, infos, s.batch));
            }};
}

template <class T>
Routine cublas_lu(Context& gpu, const Problem& p, const Buffers& buffers) {
    return getrf_batched(gpu, SolverSizes(p), member_addresses(gpu, buffers.as<T>(0), p.rows * p.rows, p.batch),
                         buffers.as<int>(1));
}

template <class T>
Routine cublas_solve(Context& gpu, const Problem& p, const Buffers& buffers) {
    const SolverSizes s(p);
    T** matrices = member_addresses(gpu, buffers.as<T>(0), p.rows * p.rows, p.batch);
    T** sides = member_addresses(gpu, buffers.as<T>(1), p.rows * p.cols, p.batch);
    int* pivots = gpu.take<int>(p.rows * p.batch);
    const Routine factor = getrf_batched(gpu, s, matrices, pivots);
    return {factor.name + " + getrsBatched", [=, &gpu](const Buffers& b) {
                factor.launch(b);
                int bad_argument = 0; // Which the status reports too.
                check(pick<T>(cublasSgetrsBatched, cublasDgetrsBatched, cublasCgetrsBatched, cublasZgetrsBatched)(
                    gpu.blas(), blas_operation(p.transpose), s.m, s.n, matrices, s.m, pivots, sides, s.m, &bad_argument,
                    s.batch));
            }};
}

template <class T>
void write_identity(const Context& gpu, Index n, T* matrix) {
    for_each_index(gpu, n * n, [=] __device__(Index i) { matrix[i] = i % (n + 1) == 0 ? 1 : 0; });
}

/// cuSOLVER has no getri.
template <class T>
Routine cusolver_inverse(Context& gpu, const Problem& problem, const Buffers& buffers) {
    Problem for_identity = problem;
    for_identity.cols = problem.rows;
    const Routine solve = cusolver_solve<T>(gpu, for_identity, buffers);
    return {solve.name + " of the identity", [=, &gpu, n = problem.rows](const Buffers& b) {
                write_identity(gpu, n, b.as<T>(1));
                solve.launch(b);
            }};
}

template <class T>
Routine cublas_inverse(Context& gpu, const Problem& p, const Buffers& buffers) {
    constexpr int largest_order_of_matinv = 31;
    const SolverSizes s(p);
    T** matrices = member_addresses(gpu, buffers.as<T>(0), p.rows * p.rows, p.batch);
    T** inverses = member_addresses(gpu, buffers.as<T>(1), p.rows * p.rows, p.batch);
    int* infos = gpu.take_infos(p.batch);
    if (s.m <= largest_order_of_matinv) {
        return {library_name<T>("cublas", "matinvBatched"), [=, &gpu](const Buffers&) {
                    check(pick<T>(cublasSmatinvBatched, cublasDmatinvBatched)(gpu.blas(), s.m, matrices, s.m, inverses,
                                                                              s.m, infos, s.batch));
                }};
    }
    int* pivots = gpu.take<int>(p.rows * p.batch);
    const Routine factor = getrf_batched(gpu, s, matrices, pivots);
    return {factor.name + " + getriBatched", [=, &gpu](const Buffers& b) {
                factor.launch(b);
                check(pick<T>(cublasSgetriBatched, cublasDgetriBatched)(gpu.blas(), s.m, matrices, s.m, pivots,
                                                                        inverses, s.m, infos, s.batch));
            }};
}

template <class T>
Routine cusolver_cholesky(Context& gpu, const Problem& p, const Buffers& buffers) {
    constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    constexpr cudaDataType type = data_type<T>;
    const SolverSizes s(p);
    int* infos = gpu.take_infos(p.batch);
    if (operations::is_batch(p)) {
        T** matrices = member_addresses(gpu, buffers.as<T>(0), p.rows * p.rows, p.batch);
        return {library_name<T>("cusolverDn", "potrfBatched"), [=, &gpu](const Buffers&) {
                    check(pick<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched)(gpu.solver(), lower, s.m, matrices,
                                                                                    s.m, infos, s.batch));
                }};
    }
    const Workspace work(gpu, [&](auto... bytes) {
        return cusolverDnXpotrf_bufferSize(gpu.solver(), nullptr, lower, s.m, type, buffers.as<T>(0), s.m, type,
                                           bytes...);
    });
    return {"cusolverDnXpotrf", [=, &gpu](const Buffers& b) {
                check(cusolverDnXpotrf(gpu.solver(), nullptr, lower, s.m, type, b.as<T>(0), s.m, type, work.device,
                                       work.device_bytes, work.host, work.host_bytes, infos));
            }};
}

const Implementations::Rows table_rows{
    {"lu", "cusolver", {looped<cusolver_lu<float>>, looped<cusolver_lu<double>>}, is_single_or_large},
    {"lu", "cublas", {cublas_lu<float>, cublas_lu<double>}, is_solver_batch},
    {"lu", "looped", {looped<cusolver_lu<float>>, looped<cusolver_lu<double>>}, is_solver_batch},
    {"solve",
     "cusolver",
     {looped<cusolver_solve<float>>, looped<cusolver_solve<double>>, looped<cusolver_solve<cuComplex>>,
      looped<cusolver_solve<cuDoubleComplex>>},
     is_single_or_large},
    {"solve",
     "cublas",
     {cublas_solve<float>, cublas_solve<double>, cublas_solve<cuComplex>, cublas_solve<cuDoubleComplex>},
     is_solver_batch},
    {"solve", "looped", {looped<cusolver_solve<float>>, looped<cusolver_solve<double>>}, is_solver_batch},
    {"inverse", "cusolver", {looped<cusolver_inverse<float>>, looped<cusolver_inverse<double>>}, is_single_or_large},
    {"inverse", "cublas", {cublas_inverse<float>, cublas_inverse<double>}, is_solver_batch},
    {"inverse", "looped", {looped<cusolver_inverse<float>>, looped<cusolver_inverse<double>>}, is_solver_batch},
    {"cholesky", "cusolver", {cusolver_cholesky<float>, cusolver_cholesky<double>}, fits_solver},
    {"cholesky", "looped", {looped<cusolver_cholesky<float>>, looped<cusolver_cholesky<double>>}, is_solver_batch},
};

} // namespace

} // namespace breakeven::cuda
