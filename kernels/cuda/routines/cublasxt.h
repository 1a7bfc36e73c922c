#pragma once

#include "kernels/cuda/routine.h"

namespace breakeven::cuda {

/// gemm in tiles across those cards, of which one may be named twice. Throws std::runtime_error if they cannot be used.
std::vector<ImplementationRow> cublasxt_rows(std::vector<int> cards);

} // namespace breakeven::cuda
