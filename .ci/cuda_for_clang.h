#pragma once

// Lets clang-tidy parse .cu files. Clang's own wrapper for CUDA's headers is older than CUDA 13 and cannot include
// them, so this declares the little of the device's side that our kernels use.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __HOST_DEFINES_H__
#define __device_builtin__
#define __cudart_builtin__
#define __builtin_align__(bytes) __attribute__((aligned(bytes)))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
#define __no_return__
#define CUDARTAPI
#define CUDARTAPI_CDECL

#include <cuda_runtime_api.h>
#include <stdlib.h>

extern "C" __device__ void* malloc(size_t bytes);
extern "C" __device__ void free(void* address);

extern "C" unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared = 0, void* stream = nullptr);
extern "C" unsigned cudaConfigureCall(dim3 blocks, dim3 threads, size_t shared = 0, void* stream = nullptr);

extern const __device__ uint3 threadIdx, blockIdx, blockDim, gridDim;

template <class T>
__device__ T __shfl_xor_sync(unsigned mask, T value, int distance);
__device__ void __syncwarp();
__device__ void __pipeline_memcpy_async(void* to, const void* from, size_t bytes);
__device__ void __pipeline_commit();
__device__ void __pipeline_wait_prior(size_t batches);
#define _CUDA_PIPELINE_H_
template <class T>
__device__ T __ldcg(const T* address);
template <class T>
__device__ T atomicAdd(T* address, T value);
__device__ float sqrt(float value);
__device__ double sqrt(double value);
__device__ float exp(float value);
__device__ double exp(double value);
