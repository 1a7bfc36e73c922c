#include "kernels/cuda/routines/gemm.h"

#include "engine/catalogue/scalar_types.h"
#include "kernels/cuda/routines/small_products.h"
#include "kernels/product_sides.h"

namespace breakeven::cuda {
namespace {

template <class T>
Routine cublas_gemm(Context& gpu, const Problem& p, const Buffers& buffers) {
    if (operations::is_batch(p) || p.precision == catalogue::tf32) {
        return cublas_gemm_ex(gpu, p, buffers);
    }
    const cublasOperation_t op_a = blas_operation(p.transpose, 0);
    const cublasOperation_t op_b = blas_operation(p.transpose, 1);
    const Index lda = transposes_a(p.transpose) ? p.inner : p.rows;
    const Index ldb = transposes_b(p.transpose) ? p.cols : p.inner;
    static constexpr T one{1};
    static constexpr T zero{};
    return {library_name<T>("cublas", "gemm"), [=, &gpu](const Buffers& b) {
                check(pick<T>(cublasSgemm_64, cublasDgemm_64, cublasCgemm_64, cublasZgemm_64)(
                    gpu.blas(), op_a, op_b, p.rows, p.cols, p.inner, &one, b.as<T>(0), lda, b.as<T>(1), ldb, &zero,
                    b.as<T>(2), p.rows));
            }};
}

const Implementations::Rows table_rows{
    {"gemm",
     "cublas",
     {cublas_gemm<float>, cublas_gemm<double>, cublas_gemm<cuComplex>, cublas_gemm<cuDoubleComplex>, cublas_gemm_ex,
      cublas_gemm_ex}},
    {"gemm", "tuned", {small_products<float>, small_products<double>}, is_small_batch},
    {"gemm", "looped", {looped<cublas_gemm<float>>, looped<cublas_gemm<double>>}, operations::is_batch},
};

} // namespace

Routine cublas_gemm_ex(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    constexpr operations::ForEachType<cudaDataType> types{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,
                                                          CUDA_C_64F, CUDA_R_16F, CUDA_R_16BF};
    // The first half of a complex one is the real one.
    static constexpr cuComplex one_in_f32{1, 0};
    static constexpr cuDoubleComplex one_in_f64{1, 0};
    static constexpr cuDoubleComplex zero{};
    const bool in_tf32 = problem.precision == catalogue::tf32;
    const bool in_f64 = problem.precision->ceiling == "f64";
    const cublasComputeType_t compute =
        in_tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : (in_f64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F);
    const void* one = in_f64 ? static_cast<const void*>(&one_in_f64) : &one_in_f32;
    const cudaDataType type = types[problem.precision];
    const ProductSides s = product_sides(problem);
    const cublasOperation_t op_a = blas_operation(problem.transpose, 0);
    const cublasOperation_t op_b = blas_operation(problem.transpose, 1);
    const Index lda = op_a == CUBLAS_OP_N ? s.m : s.k;
    const Index ldb = op_b == CUBLAS_OP_N ? s.k : s.n;
    const std::string mode = in_tf32 ? ", TF32" : (problem.precision->accumulated_in ? ", summed in f32" : "");
    if (operations::is_single(problem)) {
        return {
            "cublasGemmEx" + mode, [=, &gpu](const Buffers& b) {
                check(cublasGemmEx_64(gpu.blas(), op_a, op_b, s.m, s.n, s.k, one, b.address[0], type, lda, b.address[1],
                                      type, ldb, &zero, b.address[2], type, s.m, compute, CUBLAS_GEMM_DEFAULT));
            }};
    }
    return {"cublasGemmStridedBatchedEx" + mode, [=, &gpu, batch = problem.batch](const Buffers& b) {
                check(cublasGemmStridedBatchedEx_64(gpu.blas(), op_a, op_b, s.m, s.n, s.k, one, b.address[0], type, lda,
                                                    s.m * s.k, b.address[1], type, ldb, s.k * s.n, &zero, b.address[2],
                                                    type, s.m, s.m * s.n, batch, compute, CUBLAS_GEMM_DEFAULT));
            }};
}

} // namespace breakeven::cuda
