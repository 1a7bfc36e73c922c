#include "kernels/cuda/check.h"

#include <fmt/core.h>

#include <filesystem>

#include "engine/measure/backend.h"

namespace breakeven::cuda {
namespace {

[[noreturn]] void fail(bool out_of_memory, const std::string& what, std::source_location where) {
    // Clears an error that is not sticky, so that the next case does not inherit it.
    cudaGetLastError();
    if (out_of_memory) {
        throw measure::Skip("memory ran out: the GPU has too little free, or the host too little that can be pinned");
    }
    throw std::runtime_error(
        fmt::format("{} ({}:{})", what, std::filesystem::path(where.file_name()).filename().string(), where.line()));
}

} // namespace

void check(cudaError_t status, std::source_location where) {
    if (status != cudaSuccess) {
        fail(status == cudaErrorMemoryAllocation,
             fmt::format("CUDA error {}: {}", static_cast<int>(status), cudaGetErrorString(status)), where);
    }
}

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

Stream make_stream() {
    return create<Stream>(cudaStreamCreateWithFlags, cudaStreamNonBlocking);
}

Event make_signal() {
    return create<Event>(cudaEventCreateWithFlags, cudaEventDisableTiming);
}

Pinning pin(void* address, std::size_t bytes) {
    check(cudaHostRegister(address, bytes, cudaHostRegisterDefault));
    return Pinning(address);
}

} // namespace breakeven::cuda
