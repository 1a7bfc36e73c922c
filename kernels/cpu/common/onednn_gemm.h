#pragma once

#include <vector>

#include "kernels/cpu/common/blas_library.h"
#include "kernels/cpu/common/routine.h"

namespace breakeven::cpu {

/// The 16-bit gemm of the oneDNN inside PyTorch. None for another library, or without the CPU's 16-bit instructions.
std::vector<ImplementationRow> onednn_gemm_rows(const BlasLibrary& library);

} // namespace breakeven::cpu
