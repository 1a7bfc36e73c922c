#pragma once

#include <span>
#include <vector>

#include "engine/model/problem.h"
#include "kernels/cuda/check.h"

namespace breakeven::cuda {

/// What every case shares: the kernels' stream, the libraries' handles, and device memory that grows and is reused.
class Context {
public:
    /// For a user's code the stream is one that the default stream waits for, and is waited for by.
    Context(int index, bool for_user_code);

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] int attribute(cudaDeviceAttr which) const;
    [[nodiscard]] bool has_tf32_and_bf16() const { return attribute(cudaDevAttrComputeCapabilityMajor) >= 8; }
    [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
    [[nodiscard]] cublasHandle_t blas() const { return blas_.get(); }
    [[nodiscard]] cusolverDnHandle_t solver() const { return solver_.get(); }
    void synchronise() const { check(cudaStreamSynchronize(stream())); }

    /// Before and after a user's code: waits for the whole card, unless the code is known to keep to our stream.
    void wait_around_user_code() const {
        if (waits_around_user_code) {
            wait_for_user_code();
        }
    }
    bool waits_around_user_code = false;

    /// Device memory that lasts until the next case starts.
    template <class T = std::byte>
    T* take(Index count) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the batched routines take arrays of addresses.
        return static_cast<T*>(take_bytes(count * static_cast<Index>(sizeof(T))));
    }

    /// Status words for a library to write. Numerical failure shows only there.
    int* take_infos(Index count);
    /// Throws if one of them is not zero.
    void check_infos() const;

    /// Makes all that was taken available again.
    void start_case();
    /// Gives it back to the driver.
    void release();
    [[nodiscard]] static Index free_bytes();

private:
    struct Block {
        DeviceMemory memory;
        Index bytes = 0;
    };

    void* take_bytes(Index bytes);

    int index_;
    Stream stream_;
    Owned<cublasHandle_t, cublasDestroy> blas_;
    Owned<cusolverDnHandle_t, cusolverDnDestroy> solver_;
    std::vector<Block> blocks_;
    std::size_t blocks_taken_ = 0;
    std::vector<std::span<int>> infos_;
};

} // namespace breakeven::cuda
