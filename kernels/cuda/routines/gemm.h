#pragma once

#include "kernels/cuda/routine.h"

namespace breakeven::cuda {

/// A gemm or a gemv, or a batch of them, by cuBLAS's routines that are told their types.
Routine cublas_gemm_ex(Context& gpu, const Problem& problem, const Buffers& buffers);

} // namespace breakeven::cuda
