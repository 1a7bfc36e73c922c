#pragma once

#include <algorithm>
#include <climits>
#include <memory>
#include <vector>

#include "kernels/cuda/routine.h"

// What the factorisations share.
namespace breakeven::cuda {

/// cuSOLVER counts elements in 32 bits, even behind its 64-bit interface, and so do the batched routines.
inline bool fits_solver(const Problem& problem) {
    constexpr Index largest_order = 46340;
    return (problem.operation->rectangular || problem.rows <= largest_order) &&
           problem.rows <= INT_MAX / problem.cols && problem.batch <= INT_MAX;
}

inline bool is_solver_batch(const Problem& problem) {
    return operations::is_batch(problem) && fits_solver(problem);
}

/// cuBLAS's batched factorisations give each member one block, so a loop over cuSOLVER can beat them on large ones.
inline bool is_single_or_large(const Problem& problem) {
    return fits_solver(problem) && (operations::is_single(problem) || problem.rows > 128);
}

/// The two workspaces of a cusolverDnX routine.
class Workspace {
public:
    /// `query(&device_bytes, &host_bytes)` is the routine's bufferSize function.
    template <class Query>
    Workspace(Context& gpu, const Query& query) {
        check(query(&device_bytes, &host_bytes));
        device = gpu.take(static_cast<Index>(device_bytes));
        host_memory_ = std::make_shared<std::vector<std::byte>>(host_bytes);
        host = host_memory_->data();
    }

    void* device = nullptr;
    std::size_t device_bytes = 0;
    void* host = nullptr;
    std::size_t host_bytes = 0;

private:
    std::shared_ptr<std::vector<std::byte>> host_memory_;
};

/// The device array of each member's address, which the batched routines take in place of a stride.
template <class T>
T** member_addresses(Context& gpu, T* first, Index member_elements, Index batch) {
    std::vector<T*> addresses(batch);
    for (Index member = 0; member < batch; ++member) {
        addresses[member] = first + member * member_elements;
    }
    T** on_device = gpu.take<T*>(batch);
    check(cudaMemcpyAsync(static_cast<void*>(on_device), static_cast<const void*>(addresses.data()), batch * sizeof(T*),
                          cudaMemcpyHostToDevice, gpu.stream()));
    gpu.synchronise();
    return on_device;
}

struct SolverSizes {
    explicit SolverSizes(const Problem& problem)
        : m(static_cast<int>(problem.rows)),
          n(static_cast<int>(problem.cols)),
          k(std::min(m, n)),
          batch(static_cast<int>(problem.batch)) {}

    int m;
    int n;
    int k; ///< The shorter side.
    int batch;
};

} // namespace breakeven::cuda
