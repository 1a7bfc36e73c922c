// The card's own time for one f64 gemm of order A, from CUPTI's kernel records, with nothing else going on.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cupti.h>

#include <atomic>
#include <stdexcept>

#include "tests/benchmark/references/bare.h"

namespace bare {
namespace {

std::atomic<std::uint64_t> kernel_nanoseconds = 0;

template <class Status>
void must(Status status) {
    if (status != Status{}) {
        throw std::runtime_error("a CUDA call failed with " + std::to_string(status));
    }
}

void lend(std::uint8_t** buffer, std::size_t* bytes, std::size_t* records) {
    *bytes = 1 << 20;
    *buffer = new std::uint8_t[*bytes];
    *records = 0;
}

void add_up(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*bytes*/,
            std::size_t used) {
    for (CUpti_Activity* record = nullptr; cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
        const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
        kernel_nanoseconds += kernel->end - kernel->start;
    }
    delete[] buffer;
}

double kernel_seconds(Count order) {
    static cublasHandle_t blas = [] {
        cublasHandle_t handle = nullptr;
        must(cublasCreate(&handle));
        must(cuptiActivityRegisterCallbacks(lend, add_up));
        must(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
        return handle;
    }();
    const Count elements = order * order;
    std::vector<double> host(2 * elements);
    fill(host.data(), 2 * elements);
    double* device = nullptr;
    must(cudaMalloc(reinterpret_cast<void**>(&device), 24 * elements));
    must(cudaMemcpy(device, host.data(), 16 * elements, cudaMemcpyHostToDevice));
    const double one = 1;
    const double zero = 0;
    const auto n = static_cast<int>(order);
    std::vector<double> times(41);
    for (double& seconds : times) {
        must(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, device, n, device + elements, n, &zero,
                         device + 2 * elements, n));
        must(cudaDeviceSynchronize());
        must(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
        seconds = static_cast<double>(kernel_nanoseconds.exchange(0)) / 1e9;
    }
    must(cudaFree(device));
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace
} // namespace bare

int main() {
    return bare::serve([](const std::string& /*name*/, bare::Count order, bare::Count /*unused*/) {
        return bare::kernel_seconds(order);
    });
}
