#pragma once

#include <vector>

#include "engine/model/descriptions.h"

namespace breakeven::catalogue {

inline std::vector<Implementation> builtin_implementations() {
    using enum Author;
    return {
        {.id = "eigen",
         .label = "Eigen",
         .description = "Eigen as a user gets it",
         .author = library,
         .cpu_reference = true},
        {"openblas", "OpenBLAS", "OpenBLAS and LAPACK, on the right kernels for the processor", library},
        {"cublas", "cuBLAS", "NVIDIA's BLAS", library},
        {"cusolver", "cuSOLVER", "NVIDIA's factorisations", library},
        {"fftw", "FFTW", "the Fourier transforms of that name, with a measured plan", library},
        {"cufft", "cuFFT", "NVIDIA's Fourier transforms", library},
        {"cusparse", "cuSPARSE", "NVIDIA's sparse products", library},
        {"cub", "CUB", "NVIDIA's sums and sorts", library},
        {.id = "std",
         .label = "std::sort",
         .description = "the C++ library's sort",
         .author = library,
         .cpu_reference = true},
        {"vqsort", "vqsort", "Highway's sort with vector instructions, on one thread", library},
        {"mkl", "MKL", "Intel's BLAS, LAPACK and FFT, where it is installed or named (--blas)", library},
        {"onednn", "oneDNN", "PyTorch's 16-bit gemm, where its MKL is used and the CPU has such instructions", library},
        {"blis", "BLIS", "the BLAS of that name, where it is installed or named (--blas)", library},
        {"magma", "MAGMA", "factorisations that share the work between GPU and CPU, where it is named (--magma)",
         library},
        {.id = "cublasxt",
         .label = "cuBLASXt",
         .description = "gemm across several cards (--gpu 0,1), from host memory",
         .author = library,
         .several_gpus = true},
        {"tuned", "tuned", "a library's routine spread over threads on the CPU; Breakeven's own kernels on the GPU",
         ours},
        {"direct", "direct", "distances from the differences of coordinates", ours},
        {"product", "product", "distances through a matrix product", ours},
        // For teaching.
        {.id = "naive",
         .label = "naive",
         .description = "textbook loops: scalar on one CPU thread, uncoalesced on the GPU",
         .author = ours,
         .teaching = true,
         .slow_because = "uncoalesced memory access: neighbouring threads use addresses that are far apart"},
        {.id = "coalesced",
         .label = "coalesced",
         .description = "the naive kernel with neighbouring threads on neighbouring memory",
         .author = ours,
         .teaching = true,
         .slow_because =
             "no reuse: each thread reads all its terms from global memory, with no tiles in shared memory"},
        {.id = "tiled",
         .label = "tiled",
         .description = "the coalesced kernel with tiles in shared memory",
         .author = ours,
         .teaching = true,
         .slow_because = "one result for each thread, so that every multiply-add waits for shared memory"},
        {.id = "divergent",
         .label = "divergent",
         .description = "the same arithmetic, with neighbouring threads on different branches",
         .author = ours,
         .teaching = true,
         .slow_because = "divergence: neighbouring threads take different branches"},
        {"looped", "looped", "one library call for each member of a batch", library, true, /*looped=*/true},
    };
}

} // namespace breakeven::catalogue
