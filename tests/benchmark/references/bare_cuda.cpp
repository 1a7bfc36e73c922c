#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <stdexcept>

#include "tests/benchmark/references/bare.h"

// Bare CUDA and cuBLAS calls on f64 matrices of order A, or on A bytes. Memory is allocated once and never freed.
namespace bare {
namespace {

constexpr Count arena_count = 3 * (Count{1} << 26);

template <class Status>
void must(Status status) {
    if (status != Status{}) {
        throw std::runtime_error("a CUDA call failed with " + std::to_string(status));
    }
}

class Bare {
public:
    Bare() {
        must(cudaStreamCreate(&stream_));
        must(cublasCreate(&blas_));
        must(cublasSetStream(blas_, stream_));
        must(cudaMallocHost(reinterpret_cast<void**>(&host_), 8 * arena_count));
        must(cudaMalloc(reinterpret_cast<void**>(&device_), 8 * arena_count));
        fill(host_, arena_count);
    }

    double operator()(const std::string& name, Count size, Count calls) const {
        if (name == "h2d") {
            return median_seconds([&] {
                copy(device_, host_, size / 8);
                wait();
            });
        }
        const Count elements = size * size;
        if (name == "gemm") {
            copy(device_, host_, 2 * elements);
            return median_seconds([&] {
                       gemm(size, calls);
                       wait();
                   }) /
                   static_cast<double>(calls);
        }
        return median_seconds([&] {
            copy(device_, host_, elements);
            copy(device_ + elements, host_ + elements, elements);
            gemm(size, calls);
            copy(host_ + 2 * elements, device_ + 2 * elements, elements);
            wait();
        });
    }

private:
    void copy(double* to, const double* from, Count count) const {
        must(cudaMemcpyAsync(to, from, 8 * count,
                             to >= host_ && to < host_ + arena_count ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice,
                             stream_));
    }

    void gemm(Count n, Count calls) const {
        const double one = 1;
        const double zero = 0;
        const auto order = static_cast<int>(n);
        for (Count call = 0; call < calls; ++call) {
            must(cublasDgemm(blas_, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, device_, order,
                             device_ + n * n, order, &zero, device_ + 2 * n * n, order));
        }
    }

    void wait() const { must(cudaStreamSynchronize(stream_)); }

    cudaStream_t stream_ = nullptr;
    cublasHandle_t blas_ = nullptr;
    double* host_ = nullptr;
    double* device_ = nullptr;
};

} // namespace
} // namespace bare

int main() {
    return bare::serve([](const std::string& name, bare::Count size, bare::Count calls) {
        static const bare::Bare bare;
        return bare(name, size, calls);
    });
}
