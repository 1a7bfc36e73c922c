#include <fmt/core.h>

#include "kernels/cuda/check.h"

// Apart from check.cpp, since Python's runner must not link these libraries beside the user's own.
namespace breakeven::cuda {

void check(cublasStatus_t status, std::source_location where) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        fail(status == CUBLAS_STATUS_ALLOC_FAILED, fmt::format("cuBLAS: {}", cublasGetStatusString(status)), where);
    }
}

void check(cusolverStatus_t status, std::source_location where) {
    if (status != CUSOLVER_STATUS_SUCCESS) {
        fail(status == CUSOLVER_STATUS_ALLOC_FAILED, fmt::format("cuSOLVER status {}", static_cast<int>(status)),
             where);
    }
}

void check(cusparseStatus_t status, std::source_location where) {
    if (status != CUSPARSE_STATUS_SUCCESS) {
        fail(status == CUSPARSE_STATUS_ALLOC_FAILED, fmt::format("cuSPARSE: {}", cusparseGetErrorString(status)),
             where);
    }
}

} // namespace breakeven::cuda
