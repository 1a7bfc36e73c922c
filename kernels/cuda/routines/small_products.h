#pragma once

#include "kernels/cuda/routine.h"

namespace breakeven::cuda {

/// Whether it is a batch, in f32 or f64, of gemv or gemm with no side over 8.
bool is_small_batch(const Problem& problem);

/// cuBLAS gives each product a tile of 32 by 32 or more, nearly all of it wasted on such a batch.
template <class T>
Routine small_products(Context& gpu, const Problem& problem, const Buffers& buffers);

} // namespace breakeven::cuda
