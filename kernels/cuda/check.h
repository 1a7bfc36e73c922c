#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <memory>
#include <source_location>
#include <string>
#include <type_traits>

namespace breakeven::cuda {

[[noreturn]] void fail(bool out_of_memory, const std::string& what, std::source_location where);

// Each throws unless the call succeeded: Skip when memory ran out, otherwise std::runtime_error.
void check(cudaError_t status, std::source_location where = std::source_location::current());
void check(cublasStatus_t status, std::source_location where = std::source_location::current());
void check(cusolverStatus_t status, std::source_location where = std::source_location::current());
void check(cusparseStatus_t status, std::source_location where = std::source_location::current());

template <auto Destroy>
struct Destroyer {
    void operator()(auto* resource) const { Destroy(resource); }
};

/// Owns any CUDA resource.
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

/// Calls a function such as cudaStreamCreate, whose first argument receives the resource.
template <class Resource, class Create, class... Arguments>
Resource create(Create function, Arguments... arguments) {
    typename Resource::pointer handle = nullptr;
    check(function(&handle, arguments...));
    return Resource(handle);
}

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using DeviceMemory = Owned<void*, cudaFree>;
using PinnedMemory = Owned<void*, cudaFreeHost>;
using Pinning = Owned<void*, cudaHostUnregister>;

/// For the whole card, since a user's code may use any stream.
void wait_for_user_code();

Stream make_stream(unsigned flags = cudaStreamNonBlocking);
/// For ordering streams. It carries no time, which makes it cheap.
Event make_signal();
/// Page-locks memory that exists, which is ten times quicker than allocating it so.
Pinning pin(void* address, std::size_t bytes);

} // namespace breakeven::cuda
