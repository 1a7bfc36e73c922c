#include "kernels/cuda/context.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace breakeven::cuda {

Context::Context(int index, bool for_user_code) : index_(index) {
    check(cudaSetDevice(index));
    stream_ = make_stream(for_user_code ? cudaStreamDefault : cudaStreamNonBlocking);
    blas_ = create<decltype(blas_)>(cublasCreate);
    check(cublasSetStream(blas(), stream()));
    // Otherwise the partial sums of a 16-bit product may be added up in 16 bits.
    check(cublasSetMathMode(blas(), CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    solver_ = create<decltype(solver_)>(cusolverDnCreate);
    check(cusolverDnSetStream(solver(), stream()));
}

int Context::attribute(cudaDeviceAttr which) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index_));
    return value;
}

void* Context::take_bytes(Index bytes) {
    if (blocks_taken_ == blocks_.size()) {
        blocks_.emplace_back();
    }
    // Each is an allocation of its own, which aligns it and lets compute-sanitizer see its end.
    Block& block = blocks_[blocks_taken_++];
    if (block.bytes < bytes) {
        block = {};
        block = {create<DeviceMemory>(cudaMalloc, bytes), bytes};
    }
    return block.memory.get();
}

int* Context::take_infos(Index count) {
    const std::span<int> infos(take<int>(count), count);
    check(cudaMemsetAsync(infos.data(), 0, infos.size_bytes(), stream()));
    return infos_.emplace_back(infos).data();
}

void Context::check_infos() const {
    for (const std::span<int> on_device : infos_) {
        std::vector<int> infos(on_device.size());
        check(
            cudaMemcpyAsync(infos.data(), on_device.data(), on_device.size_bytes(), cudaMemcpyDeviceToHost, stream()));
        synchronise();
        if (const auto bad = std::ranges::find_if(infos, [](int info) { return info != 0; }); bad != infos.end()) {
            throw std::runtime_error("the library failed with info = " + std::to_string(*bad));
        }
    }
}

void Context::start_case() {
    blocks_taken_ = 0;
    infos_.clear();
}

void Context::release() {
    start_case();
    blocks_.clear();
}

Index Context::free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return static_cast<Index>(free);
}

} // namespace breakeven::cuda
